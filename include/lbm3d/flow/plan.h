/* All that is decided about a flow before any memory is taken for it. */
#pragma once

#include "lbm3d/flow/units.h"
#include "lbm3d/lbm/lattice.h"

typedef struct {
    const FlowOptions *options;
    Domain domain;
    PartitionOptions split;
    LatticeOptions lattice;
    Units units;
} FlowPlan;

/* First the cells, and the grid of ranks for them. A small box may have no room for all `ranks`. */
Error *flow_plan_cells(const FlowOptions *options, int ranks, FlowPlan *plan);

/* Then this rank's part, which gives the memory needed. The world has as many ranks as that grid.
 */
void flow_plan_place(FlowPlan *plan, const World *world, const Device *device);

/* Collective. Last the units, for which the starting fields are evaluated: in every cell, or with
 * `coarse` in a bounded sample. `kept` may be NULL. */
Error *flow_plan_units(FlowPlan *plan, bool coarse, const KeptUnits *kept);

static inline const World *flow_plan_world(const FlowPlan *plan)
{
    return plan->lattice.partition.world;
}

static inline double flow_plan_cell_count(const FlowPlan *plan)
{
    return box_volume(&plan->lattice.partition.whole);
}

static inline double flow_plan_time(const FlowPlan *plan, int64_t step)
{
    return (double)step * plan->units.time_step;
}

/* By reference.velocity if given, else the typical speed. NaN without a speed and a length. */
double flow_plan_reynolds(const FlowPlan *plan);
