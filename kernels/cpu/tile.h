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
};

/* The populations that a row sends. Its cell x, from -1 to the width, is at LINE_REALS + x. */
typedef struct {
    _Alignas(CACHE_LINE) real f[POPULATIONS][TILE_PITCH + 2 * LINE_REALS];
} SentRow;

typedef struct {
    _Alignas(CACHE_LINE) real open[MOMENTS * TILE_PITCH];
    real rising[CROSS_SUMS][TILE_PITCH];
} ColumnRow;

typedef struct {
    SentRow sent[3];
    ColumnRow columns[TILE_HEIGHT];
    _Alignas(CACHE_LINE) real next[MOMENTS * TILE_PITCH]; /* the new states of one row */
    const Step *step;
    Cell corner;
    int cells[3];
} Tile;

/* Rows and planes count from the tile's corner; the ring around it is at -1 and at `cells`. */
KERNEL_INLINE SentRow *tile_sent(Tile *tile, int row)
{
    return &tile->sent[(row + 3) % 3];
}

/* The row that is read next. */
KERNEL_INLINE Cell tile_row_after(const Tile *tile, Cell row)
{
    if (row.at[1] < tile->cells[1])
        return (Cell){{0, row.at[1] + 1, row.at[2]}};
    return (Cell){{0, -1, int_min(row.at[2] + 1, tile->cells[2])}};
}

KERNEL_INLINE const real *tile_source(const Tile *tile, int x, int row, int plane)
{
    const Step *step = tile->step;
    const int *corner = tile->corner.at;
    return step_source_column(step, corner[0] + x, corner[1] + row) +
           step_source_plane(step, corner[2] + plane);
}

KERNEL_INLINE void column_load(const ColumnRow *columns, int x, Column *column)
{
    state_load(columns->open + x, TILE_PITCH, column->open);
    UNROLL
    for (int k = 0; k < CROSS_SUMS; k++)
        column->rising[k] = columns->rising[k][x];
}

KERNEL_INLINE void column_store(ColumnRow *columns, int x, const Column *column)
{
    state_store(columns->open + x, TILE_PITCH, column->open);
    UNROLL
    for (int k = 0; k < CROSS_SUMS; k++)
        columns->rising[k][x] = column->rising[k];
}
