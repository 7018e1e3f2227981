/* Warnings of settings that are likely to be inaccurate or unstable, each with its remedy. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/setup/plan.h"

/* The limits beyond which a flow is warned of. */
#define MAX_MACH 0.3
#define MAX_DENSITY_VARIATION 0.05

/* What has been warned of, so that a run says each thing once. */
typedef struct {
    bool speed, density, force, mass;
} Warnings;

/* Gives every warning that the plan alone calls for. */
Warnings warnings_on_plan(const Plan *plan, const TimeOptions *time, Log *log);
