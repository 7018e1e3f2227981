/* The interpolation weights of a stencil's corners. */
#pragma once

#include "lbm3d/diagnostics/stencil.h"

typedef struct {
    double pressure[CORNERS]; /* they add up to one */
    double velocity[CORNERS]; /* they fall to zero at a wall */
} Weights;

/* The corners' weights at a place, in cells from the lowest corner. `fluid` is the mask of the
 * corners that are not solid, and has at least one. */
Weights weights_at(const StencilCuts *cuts, unsigned fluid, const double place[3]);
