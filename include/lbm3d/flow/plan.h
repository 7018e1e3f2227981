/* All that is decided about a flow before any of the device's memory is taken for it. */
#pragma once

#include "lbm3d/flow/faces.h"
#include "lbm3d/flow/schedule.h"
#include "lbm3d/flow/units.h"
#include "lbm3d/lbm/lattice.h"

/* Its parts point at one another, so it must not move. */
typedef struct {
    const FlowOptions *options;
    FlowOptions measuring; /* the options of a measurement, with the faces that suit its sample */
    Domain domain;
    LayoutOptions split;
    bool coarse; /* see plan_boundaries */
    Face faces[FACES];
    Solids solids;
    LatticeOptions lattice;
    Units units;
} Plan;

/* First the cells, and the grid of ranks for them. A small box may have no room for all `ranks`.
 * After a failure of any stage the plan must still be cleared. */
Error *plan_cells(const FlowOptions *options, int ranks, Plan *plan);
void plan_clear(Plan *plan);

/* Then this rank's part, which gives nearly all the memory needed. The world has as many ranks as
 * that grid. */
void plan_place(Plan *plan, const World *world, const Device *device);

/* Collective. Then the bodies and the faces. A `coarse` plan is of a case too large to run: it
 * reads its bodies but gives them no cells, and evaluates formulas in a bounded sample. */
Error *plan_boundaries(Plan *plan, bool coarse);

/* Collective. Last the units, for which the starting fields are evaluated. `kept` may be NULL. */
Error *plan_units(Plan *plan, const TimeOptions *time, const KeptUnits *kept);

static inline const World *plan_world(const Plan *plan)
{
    return plan->lattice.layout.world;
}

static inline double plan_cell_count(const Plan *plan)
{
    return box_volume(&plan->lattice.layout.whole);
}

static inline double plan_porosity(const Plan *plan)
{
    return plan->solids.fluid_cells / plan_cell_count(plan);
}

static inline double plan_time(const Plan *plan, int64_t step)
{
    return (double)step * plan->units.time_step;
}

/* By reference.velocity if given, else the typical speed. NaN without a speed and a length. */
double plan_reynolds(const Plan *plan);

/* Of the bodies and the walls: an estimate, in faces of a cell. */
double plan_wetted_area(const Plan *plan);
