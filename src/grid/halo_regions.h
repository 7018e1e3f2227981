/* Halo regions: a field's outer cells, in a direction of -1, 0 or 1 along each storage axis. */
#pragma once

#include "lbm3d/grid/layout.h"
#include "lbm3d/parallel/gather_scatter.h"

enum { HALO_DIRECTIONS = 27 };

/* The direction with this index. The opposite one's index counts from the end. */
static inline Cell halo_direction(int index)
{
    return (Cell){{index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1}};
}

/* The outermost cells of a field in a direction, or with `depth` 1 the ghost cells beyond them. */
Box halo_region(const int cells[3], Cell direction, int depth);

/* Appends a RemoteItem for each stored cell of the box, unless the rank is negative. */
void halo_region_list(const FieldView *view, const Box *box, int rank, GArray *items);
