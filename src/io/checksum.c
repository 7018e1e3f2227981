#include "lbm3d/io/checksum.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

uint64_t checksum_cells(const ArraySpec *array, const Box *whole, const Box *box,
                        const void *values)
{
    const size_t cell_bytes = array_cell_bytes(array);
    const int64_t width = box->cells[0], rows = (int64_t)box->cells[1] * box->cells[2];
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int64_t row = 0; row < rows; row++) {
        int first[3];
        box_cell(box, row * width, first);
        const uint64_t seed = (uint64_t)box_rank(whole, first);
        const char *cell = (const char *)values + (size_t)(row * width) * cell_bytes;
        for (int64_t x = 0; x < width; x++, cell += cell_bytes)
            sum += XXH64(cell, cell_bytes, seed + (uint64_t)x);
    }
    return sum;
}

uint64_t checksum_text(const char *text)
{
    return XXH64(text, strlen(text), 0);
}
