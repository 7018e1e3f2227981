/* The ranges of density, velocity and stress that q16 holds, chosen from the case. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Whether the plan is in q16, with ranges that widen with the flow: solver.headroom is not given.
 */
static inline bool q16_ranges_adapt(const Plan *plan)
{
    return plan->lattice.precision == PRECISION_Q16 && plan->options->solver.headroom == 0;
}

/* Chooses the ranges of q16, in lattice units, once the plan has its units. Ranges that adapt are
 * no narrower than those `kept`, which may be NULL. Refuses a case with no speed to choose them by.
 * In another precision it does nothing. */
Error *q16_ranges_choose(Plan *plan, const KeptUnits *kept);

/* Doubles each of the plan's ranges until it has room to spare for the `largest` magnitude of its
 * kind, or can grow no more. Returns whether any range has changed. */
bool q16_ranges_widen(Plan *plan, const double largest[RANGES]);

/* The ranges of q16 as a phrase in the user's units: "velocities within 5, in steps of ...". The
 * caller frees it with g_free. */
char *q16_ranges_describe(const Plan *plan);

/* A phrase on the ranges of q16 and how to widen them. The caller frees it with g_free. */
char *q16_ranges_remedy(const Plan *plan);
