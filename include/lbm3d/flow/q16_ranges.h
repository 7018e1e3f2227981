/* The ranges of q16: choosing them from the case, and stopping a run that leaves them. */
#pragma once

#include "lbm3d/flow/simulation.h"

/* Once the plan has its units. Another precision has no ranges. */
Error *q16_ranges_choose(Plan *plan);

/* "speeds up to 5 along each axis, and ..." */
char *q16_ranges_describe(const Plan *plan);

/* The error for a run that left them in `place`, by the flow's present step. */
Error *q16_ranges_exceeded(const Simulation *simulation, const char *place);

/* Collective. They fail if anything but a collision has left the ranges: in a run, or in the state
 * that it starts from, which `origin` names. */
Error *q16_ranges_check(const Simulation *simulation);
Error *q16_ranges_check_start(const Simulation *simulation, const char *origin);
