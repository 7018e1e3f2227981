#include "input_file.h"
#include "stack.h"

Error *raw_open(const char *path, Stack *stack)
{
    const double expected = stack_bytes(stack);
    TRY(input_file_map(path, &stack->raw));
    /* Plain voxels may start with gzip's signature by chance. */
    if (input_file_is_gzip(stack->raw) &&
        ((double)g_bytes_get_size(stack->raw) != expected || g_str_has_suffix(path, ".gz")))
        TRY(input_file_unpack(path, 2 * expected, "check cells and bits", &stack->raw));
    const double found = (double)g_bytes_get_size(stack->raw);
    if (found == expected)
        return NULL;
    const double other_bits = stack->bits == 8 ? 16 : 8;
    return error_new(
        STATUS_INPUT, "%s has %.0f bytes, but %d x %d x %d voxels of %d bits take %.0f; %s", path,
        found, stack->cells[0], stack->cells[1], stack->cells[2], stack->bits, expected,
        found != expected * other_bits / stack->bits
            ? "check cells and bits, and that the file is whole and has no header"
        : stack->bits == 8 ? "bits = 16 would fit"
                           : "bits = 8 would fit");
}

void raw_read(const Stack *stack, const Box *box, uint16_t *values)
{
    const uint8_t *voxels = (const uint8_t *)g_bytes_get_data(stack->raw, NULL) + stack->raw_offset;
    const Box whole = box_whole(stack->cells);
    const int bytes = stack->bits / 8, high = stack->big_endian ? 0 : 1;
    for (int y = box->first[1]; y < box->first[1] + box->cells[1]; y++) {
        const uint8_t *voxel =
            voxels + bytes * box_index(&whole, (int[3]){box->first[0], y, box->first[2]});
        for (int x = 0; x < box->cells[0]; x++, voxel += bytes)
            *values++ = bytes == 1 ? *voxel : (uint16_t)(voxel[high] << 8 | voxel[1 - high]);
    }
}
