/* A box of cells, or every so many of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Along each axis, the cells first + i * stride for i from 0 to cells - 1. */
typedef struct {
    int first[3], cells[3], stride[3];
} Box;

/* All of a grid. */
Box box_whole(const int cells[3]);

/* A double, which no box overflows. */
double box_volume(const Box *box);

/* The cells of `box` that lie inside `bounds`, whose stride is one. There may be none. */
Box box_clip(const Box *box, const Box *bounds);

/* These two are for a box whose stride is one. Faces count from X_MIN to Z_MAX. */
bool box_holds(const Box *box, const int cell[3]);
Box box_face(const Box *box, int face, int layers);

/* Where a part of `whole`, of the same stride, lies in its dense array. */
Box box_within(const Box *part, const Box *whole);

/* Every n-th cell of `box`, with one n for all axes, so that none keeps more than `max_side`. */
Box box_thin_out(const Box *box, int max_side);

/* Cuts a box into chunks of at most `max_cells`: whole planes if they fit, else whole rows, else
 * pieces of a row. The chunks are in the order of a dense array, x fastest. */
int64_t box_chunk_count(const Box *box, int max_cells);
Box box_chunk(const Box *box, int max_cells, int64_t index);

/* The grid cell at place `rank` of the box's dense array. */
void box_cell(const Box *box, int64_t cell_index, int cell[3]);

/* The reverse, for a cell of the box. */
int64_t box_index(const Box *box, const int cell[3]);
