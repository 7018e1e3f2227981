/* Warnings of settings that are likely to be inaccurate or unstable, each with its cure. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/flow/schedule.h"
#include "lbm3d/flow/simulation.h"

/* What has been warned of, so that a run says each thing once. */
typedef struct {
    bool speed, density, force, mass;
} Warnings;

Warnings warnings_on_plan(const Plan *plan, const TimeOptions *time, Log *log);

/* Warns if the pressure step could not take the divergence out. */
void warnings_on_start(const Simulation *simulation, Log *log);

/* Warns if the running flow has become faster or more compressed than its plan foresaw. */
void warnings_on_totals(Warnings *given, const Simulation *simulation, const FlowTotals *totals,
                        Log *log);

char *divergence_remedy(const Plan *plan);
