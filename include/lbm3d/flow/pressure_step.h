/* The pressure step: makes the velocity free of divergence, and gives it the pressure and the
 * stress that belong to it. Every call but the first two is collective. */
#pragma once

#include "lbm3d/flow/simulation.h"

/* The device memory that it adds to the flow's at the most. */
double pressure_step_bytes(const Plan *plan);

static inline bool pressure_step_at_start(const FlowOptions *options)
{
    return options->pressure_step.start || options->initial.potential;
}

/* Makes the solver that a repeated step keeps. */
Error *pressure_step_create(Simulation *simulation);

/* Both fail with STATUS_NOT_CONVERGED if a solve does, and a repeat then leaves the flow as it was.
 */
Error *pressure_step_start(Simulation *simulation);
Error *pressure_step_repeat(Simulation *simulation);
