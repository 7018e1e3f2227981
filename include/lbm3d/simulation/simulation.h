/* The state of a simulation, and its advance in time. */
#pragma once

#include "lbm3d/boundary/momentum_exchange.h"
#include "lbm3d/lbm/fluid.h"
#include "lbm3d/setup/plan.h"

/* A simulation's parts point at one another, so it must not move. */
typedef struct {
    Plan *plan; /* whose units and ranges adaptation.h changes */
    Lattice lattice;
    Boundary boundary;
    Loads loads;
    int64_t step;
    int64_t ghosts_step; /* at which the ghost cells were last filled; negative if they are stale */
} Simulation;

/* Means and extremes over the fluid, in the user's units. */
typedef struct {
    double kinetic_energy; /* the mean of u^2 / 2 */
    double max_speed;
    double mean_density;
    double density_deviation; /* the largest, as a fraction of fluid.density */
} FlowTotals;

/* The bytes of device memory that simulation_create takes on this rank. */
double simulation_bytes(const Plan *plan, const FieldSpecs *fields);

/* Collective. Allocates the lattice with its boundary, its passes and the caller's own named
 * `fields`. The plan must outlive the simulation, which must be destroyed even after a failure. */
Error *simulation_create(Plan *plan, const FieldSpecs *fields, Simulation *simulation);

/* Frees all that the simulation holds. */
void simulation_destroy(Simulation *simulation);

/* Collective. Sets the cells to the case's starting formulas. */
Error *simulation_start(Simulation *simulation);

/* Collective. Makes the lattice and all named fields anew, with other physics and in the starting
 * state. The count of steps goes on. */
Error *simulation_rebuild(Simulation *simulation, const StepPhysics *physics);

/* Collective. Takes `steps` steps. Fails with STATUS_DIVERGED if a cell becomes unsound, and
 * simulation->step is then the step at which it did. A failure with STATUS_INPUT comes before any
 * step is taken. */
Error *simulation_advance(Simulation *simulation, int steps);

/* Collective. Fills the ghost cells of the present state, for whatever reads a cell's
 * neighbours. */
Error *simulation_fill_ghosts(Simulation *simulation);

/* Notes that the cells have changed without a step, so that their ghosts are stale. */
static inline void simulation_mark_changed(Simulation *simulation)
{
    simulation->ghosts_step = -1;
}

/* Collective. Fails with STATUS_DIVERGED if anything but a collision has left the ranges of q16. */
Error *simulation_check_ranges(const Simulation *simulation);

/* Collective. Fails with STATUS_INPUT if the state that a run starts from is beyond the ranges of
 * q16. `origin` names that state in the message. */
Error *simulation_check_ranges_start(const Simulation *simulation, const char *origin);

/* Collective. Gives the means and extremes of the present state over all the fluid, in the user's
 * units. Fails with STATUS_DIVERGED if a fluid cell is NaN. */
Error *simulation_totals(Simulation *simulation, FlowTotals *totals);
