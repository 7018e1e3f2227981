/* The interpolation weights of a stencil's corners. */
#pragma once

enum { CORNERS = 8 }; /* bit `axis` of a corner says that it is the upper along that axis */

/* Where bodies cut a stencil's links. Each number is one over the fraction of the link that lies
 * before a body, or zero if the link is not cut. */
typedef struct {
    double inward[CORNERS][CORNERS]; /* from a corner, along a mask of axes */
    double outward[3]; /* from the nearest corner, to a closed face beyond the point */
} StencilCuts;

typedef struct {
    double pressure[CORNERS]; /* they add up to one */
    double velocity[CORNERS]; /* they fall to zero at a wall */
} Weights;

/* The corners' weights at a place, in cells from the lowest corner. `fluid` is the mask of the
 * corners that are not solid, and has at least one. */
Weights weights_at(const StencilCuts *cuts, unsigned fluid, const double place[3]);
