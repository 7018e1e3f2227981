/* What a thread keeps in cache while it marches a tile. */
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/lbm/column.h"
#include "kernels/lbm/step.h"

enum {
    TILE_WIDTH = 16 * LINE_REALS,
    TILE_HEIGHT = 32,
    /* An odd number of cache lines, so that successive rows fall into different cache sets. */
    TILE_PITCH = TILE_WIDTH + LINE_REALS,
    SENT_PITCH = TILE_PITCH + 2 * LINE_REALS,
};

/* Each row holds one quantity after another, a pitch apart. */
typedef struct {
    _Alignas(CACHE_LINE) real sent[3][POPULATIONS * SENT_PITCH];
    _Alignas(CACHE_LINE) real columns[TILE_HEIGHT][(MOMENTS + CROSS_SUMS) * TILE_PITCH];
    _Alignas(CACHE_LINE) real next[MOMENTS * TILE_PITCH]; /* the new states of one row */
#ifdef STORE_Q16
    _Alignas(CACHE_LINE) Word packed[STATE_WORDS * TILE_PITCH];
#endif
    const Step *step;
    Cell corner;
    int cells[3];
} Tile;

/* Where the populations that a cell sends are kept. Cells, rows and planes count from the tile's
 * corner; the ring around the tile is at -1 and at `cells`. */
KERNEL_INLINE real *tile_sent(Tile *tile, int x, int row)
{
    return tile->sent[(row + 3) % 3] + LINE_REALS + x;
}

/* The row that the march reads after `row`. */
KERNEL_INLINE Cell tile_row_after(const Tile *tile, Cell row)
{
    if (row.at[1] < tile->cells[1])
        return (Cell){{0, row.at[1] + 1, row.at[2]}};
    return (Cell){{0, -1, int_min(row.at[2] + 1, tile->cells[2])}};
}

/* The stored words of a cell before the step, counted from the tile's corner. */
KERNEL_INLINE const Word *tile_source(const Tile *tile, int x, int row, int plane)
{
    const Step *step = tile->step;
    const int *corner = tile->corner.at;
    return step_source_column(step, corner[0] + x, corner[1] + row) +
           step_source_plane(step, corner[2] + plane);
}

/* Reads a cell's Column from a row of tile->columns. */
KERNEL_INLINE void column_load(const real *cell, Column *column)
{
    moments_load(cell, TILE_PITCH, column->open);
    UNROLL
    for (int k = 0; k < CROSS_SUMS; k++)
        column->rising[k] = cell[(MOMENTS + k) * TILE_PITCH];
}

/* Writes a cell's Column to a row of tile->columns. */
KERNEL_INLINE void column_store(real *cell, const Column *column)
{
    moments_store(cell, TILE_PITCH, column->open);
    UNROLL
    for (int k = 0; k < CROSS_SUMS; k++)
        cell[(MOMENTS + k) * TILE_PITCH] = column->rising[k];
}
