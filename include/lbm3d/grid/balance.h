/* Splitting a box among ranks so that each has about as much fluid. */
#pragma once

#include "lbm3d/grid/layout.h"

/* Collective. Chooses cuts that share the fluid better than a layout's own, and unless `keeps_grid`
 * a grid of ranks for them. `solid` is a dense array of the patch, which is zero for fluid. Returns
 * the storage of split->cuts, for the caller to free; NULL, with `split` unchanged, if the layout
 * is nearly as good. */
int *balance_fluid(const Layout *layout, const uint16_t *solid, bool keeps_grid,
                   LayoutOptions *split);
