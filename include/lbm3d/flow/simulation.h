/* A flow in the user's units. Every call but simulation_bytes, simulation_visit and simulation_copy
 * is collective. */
#pragma once

#include "lbm3d/flow/measurement.h"
#include "lbm3d/flow/plan.h"
#include "lbm3d/lbm/fluid.h"
#include "lbm3d/lbm/loads.h"
#include "lbm3d/poisson/conduction.h"

/* See averages.h. */
typedef struct {
    Means means;
    Load *loads;       /* the mean for each body, in the user's units */
    int64_t last_step; /* that was sampled; negative if none was */
} Averages;

/* See pressure_step.h. All but `solves` is of the last one, and of the worse of its two systems. */
typedef struct {
    int64_t solves; /* pressure steps taken by this run */
    PoissonReason reason;
    int iterations;
    double residual, seconds;
    double divergence_before, divergence_after; /* root mean squares over the fluid, per time */
} PressureReport;

typedef struct {
    const Plan *plan;
    Lattice lattice;
    Loads loads;
    Averages averages;
    Poisson poisson; /* kept only for a repeated pressure step */
    PressureReport pressure_report;
    Measurement measurement;
    Conduction conduction[3]; /* along the axes that are measured */
    int64_t step, ghosts_step;
} Simulation;

typedef struct {
    double kinetic_energy; /* the mean of u^2 / 2 */
    double max_speed;
    double mean_density;
    double density_deviation; /* the largest, as a fraction of fluid.density */
} FlowTotals;

/* The device memory that simulation_create takes. */
double simulation_bytes(const Plan *plan);

/* Takes the memory. After a failure it must still be destroyed. */
Error *simulation_create(const Plan *plan, Simulation *simulation);
void simulation_destroy(Simulation *simulation);

/* Sets the state at time zero, with the pressure step if the case has it there. */
Error *simulation_start(Simulation *simulation);

/* Makes the lattice anew with other physics, in the starting state. The step stays. */
Error *simulation_rebuild(Simulation *simulation, const StepPhysics *physics);

/* Fails with STATUS_DIVERGED if a cell becomes unsound; `step` is then the step at which it did. */
Error *simulation_advance(Simulation *simulation, int steps);

/* Makes ready for whatever looks at a cell's neighbours in the present state. */
Error *simulation_fill_ghosts(Simulation *simulation);

/* After a change of the state within a step. */
static inline void simulation_mark_changed(Simulation *simulation)
{
    simulation->ghosts_step = -1;
}

Error *simulation_totals(Simulation *simulation, FlowTotals *totals);

/* Hands a quantity in this rank's part of `box` to `visitor`, a dense chunk at a time. A derivative
 * needs simulation_fill_ghosts first. */
typedef Error *FlowVisitor(void *context, const Box *chunk, const void *values);
Error *simulation_visit(Simulation *simulation, Quantity quantity, const Box *box,
                        FlowVisitor *visitor, void *context);

/* The same, into one dense array. */
Error *simulation_copy(Simulation *simulation, Quantity quantity, const Box *box, void *values);
