/* The state of a flow, and its advance in time. A call that can fail is collective. */
#pragma once

#include "lbm3d/boundary/momentum_exchange.h"
#include "lbm3d/lbm/fluid.h"
#include "lbm3d/setup/plan.h"

/* Its parts point at one another, so it must not move. */
typedef struct {
    const Plan *plan;
    Lattice lattice;
    Boundary boundary;
    Loads loads;
    int64_t step;
    int64_t ghosts_step; /* at which the ghost cells were last filled; negative if they are stale */
} Simulation;

/* In the user's units. */
typedef struct {
    double kinetic_energy; /* the mean of u^2 / 2 */
    double max_speed;
    double mean_density;
    double density_deviation; /* the largest, as a fraction of fluid.density */
} FlowTotals;

/* The bytes of device memory that simulation_create takes on this rank. */
double simulation_bytes(const Plan *plan, const FieldSpecs *fields);

/* Allocates the lattice with its boundary, its passes and the caller's own named `fields`. The plan
 * must outlive the simulation, which must be destroyed even after a failure. */
Error *simulation_create(const Plan *plan, const FieldSpecs *fields, Simulation *simulation);

/* Frees all that the simulation holds. */
void simulation_destroy(Simulation *simulation);

/* Sets the cells to the case's starting formulas. */
Error *simulation_start(Simulation *simulation);

/* Makes the lattice and all named fields anew, with other physics and in the starting state. The
 * count of steps goes on. */
Error *simulation_rebuild(Simulation *simulation, const StepPhysics *physics);

/* Takes steps. Fails with STATUS_DIVERGED if a cell becomes unsound, and `step` is then the step at
 * which it did. A failure with STATUS_INPUT comes before any step is taken. */
Error *simulation_advance(Simulation *simulation, int steps);

/* Fills the ghost cells of the present state, for whatever reads a cell's neighbours. */
Error *simulation_fill_ghosts(Simulation *simulation);

/* Notes that the cells have changed without a step, so that their ghosts are stale. */
static inline void simulation_mark_changed(Simulation *simulation)
{
    simulation->ghosts_step = -1;
}

/* Fails with STATUS_DIVERGED if anything but a collision has left the ranges of q16. */
Error *simulation_check_ranges(const Simulation *simulation);

/* The same check of a state that a run starts from, which `origin` names. It fails as bad input. */
Error *simulation_check_ranges_start(const Simulation *simulation, const char *origin);

/* Sums the present state up over all the fluid. */
Error *simulation_totals(Simulation *simulation, FlowTotals *totals);
