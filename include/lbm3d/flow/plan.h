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
    PartitionOptions split;
    bool coarse; /* see flow_plan_boundaries */
    Face faces[FACES];
    Solids solids;
    LatticeOptions lattice;
    Units units;
} FlowPlan;

/* First the cells, and the grid of ranks for them. A small box may have no room for all `ranks`.
 * After a failure of any stage the plan must still be cleared. */
Error *flow_plan_cells(const FlowOptions *options, int ranks, FlowPlan *plan);
void flow_plan_clear(FlowPlan *plan);

/* Then this rank's part, which gives nearly all the memory needed. The world has as many ranks as
 * that grid. */
void flow_plan_place(FlowPlan *plan, const World *world, const Device *device);

/* Collective. Then the bodies and the faces. A `coarse` plan is of a case too large to run: it
 * reads its bodies but gives them no cells, and evaluates formulas in a bounded sample. */
Error *flow_plan_boundaries(FlowPlan *plan, bool coarse);

/* Collective. Last the units, for which the starting fields are evaluated. `kept` may be NULL. */
Error *flow_plan_units(FlowPlan *plan, const TimeOptions *time, const KeptUnits *kept);

static inline const World *flow_plan_world(const FlowPlan *plan)
{
    return plan->lattice.partition.world;
}

static inline double flow_plan_cell_count(const FlowPlan *plan)
{
    return box_volume(&plan->lattice.partition.whole);
}

static inline double flow_plan_porosity(const FlowPlan *plan)
{
    return plan->solids.fluid_cells / flow_plan_cell_count(plan);
}

static inline double flow_plan_time(const FlowPlan *plan, int64_t step)
{
    return (double)step * plan->units.time_step;
}

/* By reference.velocity if given, else the typical speed. NaN without a speed and a length. */
double flow_plan_reynolds(const FlowPlan *plan);

/* Of the bodies and the walls: an estimate, in faces of a cell. */
double flow_plan_wetted_area(const FlowPlan *plan);
