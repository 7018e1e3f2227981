/* The state of a simulation. */
#pragma once

#include "lbm3d/lbm/fluid.h"
#include "lbm3d/simulation/turbulent_inlets.h"

/* A simulation's parts point at one another, so it must not move. */
typedef struct {
    Plan *plan;    /* whose units and ranges adaptation.h changes */
    Block *blocks; /* one for each of the plan's */
    TurbulentInlets inlets;
    double plug_rise[FACES]; /* what is added to the density of the faces that supply a plug flow */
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

/* Collective. Allocates the blocks, with the caller's own named `fields`. The plan must outlive the
 * simulation, which must be destroyed even after a failure. */
Error *simulation_create(Plan *plan, const FieldSpecs *fields, Simulation *simulation);

/* Frees all that the simulation holds. */
void simulation_destroy(Simulation *simulation);

/* Collective. Sets the cells to the case's starting formulas. */
Error *simulation_start(Simulation *simulation);

/* Collective. Joins the blocks of a starting state, of which each is whole until then. */
void simulation_join_blocks(Simulation *simulation);

/* Collective. Interpolates the refined blocks' margins again. Call it when the cells of joined
 * blocks have changed without a step. */
void simulation_fill_margins(Simulation *simulation);

/* Sets the count of samples of every block's named field. */
void simulation_set_samples(Simulation *simulation, const char *field, int64_t samples);

/* Collective. Makes the lattice of a uniform grid and all named fields anew, with other physics and
 * in the starting state. The count of steps goes on. */
Error *simulation_rebuild(Simulation *simulation, const StepPhysics *physics);

/* Notes that the cells have changed without a step, so that their ghosts are stale. */
static inline void simulation_mark_changed(Simulation *simulation)
{
    simulation->ghosts_step = -1;
}

/* Makes the error for a flow that has left the ranges of q16 in `place`, which the caller owns. */
Error *simulation_range_error(const Simulation *simulation, const char *place);

/* Collective. Finds whether anything but a collision has left the ranges of q16. */
Error *simulation_find_overflow(const Simulation *simulation, bool *found);

/* Collective. Fails with STATUS_DIVERGED if anything but a collision has left the ranges of q16. */
Error *simulation_check_ranges(const Simulation *simulation);

/* Collective. Fails with STATUS_INPUT if the state that a run starts from is beyond the ranges of
 * q16. `origin` names that state in the message. */
Error *simulation_check_ranges_start(const Simulation *simulation, const char *origin);

/* Collective. Gives the means and extremes of the present state over all the fluid, in the user's
 * units. Fails with STATUS_DIVERGED if a fluid cell is NaN. */
Error *simulation_totals(Simulation *simulation, FlowTotals *totals);

/* Collective. Gives the extremes of all the fluid, in lattice units; see fluid_extremes. */
Error *simulation_extremes(const Simulation *simulation, bool with_stress, FluidExtremes *largest);
