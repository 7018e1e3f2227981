/* The ranges of density, velocity and stress that q16 holds, chosen from the case. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Chooses them, once the plan has its units. Another precision has no ranges. */
Error *q16_ranges_choose(Plan *plan);

/* "velocities within 5, in steps of ...", in the user's units. The caller frees it. */
char *q16_ranges_describe(const Plan *plan);

/* What the ranges are and how to widen them, as a phrase. The caller frees it. */
char *q16_ranges_remedy(const Plan *plan);
