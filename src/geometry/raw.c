#include "input_file.h"
#include "stack.h"

#include <math.h>

/* A header is shorter than a layer or two, and no whole number of layers. */
static char *remedy_for(const Stack *stack, double found)
{
    const double bytes = stack_bytes(stack), layer = bytes / stack->cells[2];
    const double bits = (found - (double)stack->raw_offset) / bytes * stack->bits;
    if (bits == 8 || bits == 16)
        return g_strdup_printf("bits = %g would fit", bits);
    if (bits == 32 || bits == 64)
        return g_strdup_printf(
            "%g bits would fit, and need a header: save it as MetaImage, NRRD or NumPy", bits);
    if (fmod(found - (double)stack->raw_offset, layer) == 0)
        return g_strdup_printf("%.0f layers would fit; check cells, and that the file is whole",
                               (found - (double)stack->raw_offset) / layer);
    return found > bytes && found - bytes < fmax(2 * layer, 1 << 16)
               ? g_strdup_printf(
                     "check cells and bits; if the rest is a header, give offset = %.0f",
                     found - bytes)
               : g_strdup("check cells and bits, and that the file is whole");
}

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
    g_autofree char *header =
        stack->raw_offset ? g_strdup_printf(" with a header of %.0f", (double)stack->raw_offset)
                          : g_strdup("");
    g_autofree char *remedy = remedy_for(stack, found);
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
