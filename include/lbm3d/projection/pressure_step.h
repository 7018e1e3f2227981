/* The pressure step, a projection: it makes the velocity free of divergence, and gives it the
 * pressure and the stress that belong to it. A call that can fail is collective. */
#pragma once

#include "lbm3d/poisson/solver.h"
#include "lbm3d/simulation/simulation.h"

/* All but `solves` is of the last pressure step, and of the worse of its two systems. */
typedef struct {
    int64_t solves; /* pressure steps taken by this run */
    PoissonReason reason;
    int iterations;
    double residual, seconds;
    double divergence_before, divergence_after; /* root mean squares over the fluid, per time */
} PressureReport;

typedef struct {
    Simulation *simulation;
    Poisson poisson; /* kept only if the step is repeated */
    PressureReport report;
} PressureStep;

/* The most bytes of device memory that the pressure step adds to the simulation's. */
double pressure_step_bytes(const Plan *plan);

/* Makes the solver that a repeated step keeps. After a failure it must still be destroyed. */
Error *pressure_step_create(Simulation *simulation, PressureStep *step);

/* Frees that solver. */
void pressure_step_destroy(PressureStep *step);

/* Projects the starting state, if the case asks for that. Fails with STATUS_NOT_CONVERGED if a
 * solve does. */
Error *pressure_step_start(PressureStep *step);

/* Projects the running flow. A solve that fails leaves the flow as it was. */
Error *pressure_step_repeat(PressureStep *step);
