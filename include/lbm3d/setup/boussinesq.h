/* The range of temperature over which the fluid's properties may be taken as constant. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/setup/plan.h"

/* Whether a flow with buoyancy has too wide a span of temperatures for Boussinesq's approximation.
 */
bool heat_range_is_wide(const FlowOptions *options, Span temperatures);

/* Warns of such a span. */
void heat_warn_of_range(const FlowOptions *options, Span temperatures, Log *log);
