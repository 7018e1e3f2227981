#include "input_file.h"
#include "stack.h"

Error *raw_open(const char *path, Stack *stack)
{
    const double expected = stack_bytes(stack) + (double)stack->raw_offset;
    TRY(input_file_map(path, &stack->raw));
    /* Plain voxels may start with gzip's signature by chance. */
    if (input_file_is_gzip(stack->raw) &&
        ((double)g_bytes_get_size(stack->raw) != expected || g_str_has_suffix(path, ".gz")))
        TRY(input_file_unpack(path, 2 * expected, "check cells and bits", &stack->raw));
    const double found = (double)g_bytes_get_size(stack->raw);
    if (found == expected)
        return NULL;
    const double other_bits = stack->bits == 8 ? 16 : 8;
    g_autofree char *header =
        stack->raw_offset ? g_strdup_printf(" with a header of %.0f", (double)stack->raw_offset)
                          : g_strdup("");
    g_autofree char *remedy =
        found == expected + stack_bytes(stack) * (other_bits / stack->bits - 1)
            ? g_strdup_printf("bits = %g would fit", other_bits)
        : found > stack_bytes(stack)
            ? g_strdup_printf("check cells and bits; if the rest is a header, give offset = %.0f",
                              found - stack_bytes(stack))
            : g_strdup("check cells and bits, and that the file is whole");
    return error_new(STATUS_INPUT,
                     "%s has %.0f bytes, but %d x %d x %d voxels of %d bits%s take %.0f; %s", path,
                     found, stack->cells[0], stack->cells[1], stack->cells[2], stack->bits, header,
                     expected, remedy);
}

void raw_read(const Stack *stack, const Box *box, VoxelCode *values)
{
    const uint8_t *voxels = (const uint8_t *)g_bytes_get_data(stack->raw, NULL) + stack->raw_offset;
    ptrdiff_t strides[3], stride = stack->bits / 8;
    for (int k = 0; k < 3; k++) {
        const int axis = stack->z_fastest ? 2 - k : k;
        strides[axis] = stride;
        stride *= stack->cells[axis];
    }
    for (int y = box->first[1]; y < box->first[1] + box->cells[1]; y++) {
        const uint8_t *voxel =
            voxels + box->first[0] * strides[0] + y * strides[1] + box->first[2] * strides[2];
        for (int x = 0; x < box->cells[0]; x++, voxel += strides[0])
            *values++ = stack->bits == 8 ? *voxel : stack_code(stack, voxel, stack->big_endian);
    }
}
