/* Whether the fluid has a way from each inlet to an outlet. */
#pragma once

#include "lbm3d/setup/plan.h"

typedef struct {
    bool is_inlet;
    unsigned outlets;    /* the mask of those that it reaches */
    double sealed_cells; /* of its fluid cells, those that reach none */
} InletReach;

/* An inlet is a velocity face with a net inflow, or a pressure face that drives the fluid towards
 * another face. No face of a coarse plan is one. */
InletReach inlet_reach(const Plan *plan, int face);
