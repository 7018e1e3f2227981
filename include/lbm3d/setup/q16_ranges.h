/* The ranges of density, velocity and stress that q16 holds, chosen from the case. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Chooses the ranges of q16, in lattice units, once the plan has its units. Refuses a case with no
 * speed to choose them by. In another precision it does nothing. */
Error *q16_ranges_choose(Plan *plan);

/* The ranges of q16 as a phrase in the user's units: "velocities within 5, in steps of ...". The
 * caller frees it with g_free. */
char *q16_ranges_describe(const Plan *plan);

/* A phrase on the ranges of q16 and how to widen them. The caller frees it with g_free. */
char *q16_ranges_remedy(const Plan *plan);
