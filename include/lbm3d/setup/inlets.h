/* Whether the fluid has a way from each inlet to an outlet. */
#pragma once

#include "lbm3d/setup/plan.h"

typedef struct {
    bool is_inlet;
    unsigned outlets;    /* the mask of the outlet faces that the inlet's fluid reaches */
    double sealed_cells; /* the inlet's fluid cells that reach no outlet */
} InletReach;

/* Returns whether a face is an inlet, and which outlets it reaches. An inlet is a velocity face
 * with a net inflow, or a pressure face that drives the fluid towards another face. A coarse plan
 * has no inlets. */
InletReach inlet_reach(const Plan *plan, int face);

/* 1 for a velocity face with a net inflow, -1 for one with a net outflow, and otherwise 0. */
int inlet_direction(const Face *face);
