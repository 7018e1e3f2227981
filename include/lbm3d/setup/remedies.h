/* What messages advise, with the likeliest cure first. The caller frees each text. */
#pragma once

#include "lbm3d/setup/plan.h"

#define SEALED_INLET                                                                               \
    "the geometry may seal an inlet from its outlet; look at the preview that --check writes"

/* How to get a shorter time step. */
char *remedy_for_time_step(const Plan *plan);

/* Why the collision's settings are likely to diverge on this grid, and what to change; NULL if they
 * are not. */
char *remedy_for_resolution(const Plan *plan);

/* What to change when a flow diverges, or grows faster than its drive explains. */
char *remedy_for_divergence(const Plan *plan);

/* What to change when the density of a running flow varies too much. */
char *remedy_for_compression(const Plan *plan, double time);
