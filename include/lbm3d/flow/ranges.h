/* The ranges of q16: choosing them from the case, and stopping a run that leaves them. */
#pragma once

#include "lbm3d/flow/flow.h"

/* Once the plan has its units. Another precision has no ranges. */
Error *ranges_choose(FlowPlan *plan);

/* "speeds up to 5 along each axis, and ..." */
char *ranges_describe(const FlowPlan *plan);

/* The error for a run that left them in `place`, by the flow's present step. */
Error *ranges_exceeded(const Flow *flow, const char *place);

/* Collective. They fail if anything but a collision has left the ranges: in a run, or in the state
 * that it starts from, which `origin` names. */
Error *ranges_check(const Flow *flow);
Error *ranges_check_start(const Flow *flow, const char *origin);
