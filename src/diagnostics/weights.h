/* What each corner of a stencil counts for at a place within it. */
#pragma once

#include "lbm3d/diagnostics/stencil.h"

typedef struct {
    double pressure[CORNERS]; /* they add up to one */
    double velocity[CORNERS]; /* they fall to zero at a wall */
} Weights;

/* `fluid` is the mask of the corners that are not solid, and has at least one. */
Weights weights_at(const StencilCuts *cuts, unsigned fluid, const double place[3]);
