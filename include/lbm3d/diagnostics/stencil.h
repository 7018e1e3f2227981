/* Interpolation from the eight cells round a point, which respects the walls between them. */
#pragma once

#include "lbm3d/setup/plan.h"

enum { CORNERS = 8 }; /* bit `axis` of a corner says that it is the upper along that axis */

/* Where bodies cut a stencil's links. Each number is one over the fraction of the link that lies
 * before a body, or zero if the link is not cut. */
typedef struct {
    double inward[CORNERS][CORNERS]; /* from a corner, along a mask of axes */
    double outward[3]; /* from the nearest corner, to a closed face beyond the point */
} StencilCuts;

typedef struct {
    const Face *faces;
    Cell cells[CORNERS];
    /* How far the point lies from the lower to the upper cells along each axis. Between a closed
     * face and its cells the share is below 0 or above 1, which extrapolates. */
    double share[3];
    StencilCuts cuts;
} Stencil;

/* Collective. The stencil of a position in the user's units. It borrows the plan's faces. */
Stencil stencil_at(const Plan *plan, const double position[3]);

/* Interpolates the velocity and the pressure, in the user's units, from the corners' values in
 * lattice units. Returns false if all eight corners are solid. */
bool stencil_interpolate(const Stencil *stencil, const FluidCell corners[CORNERS],
                         const SampleScale *scale, double velocity[3], double *pressure);
