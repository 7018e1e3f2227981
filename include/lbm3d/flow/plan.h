/* All that is decided about a flow before any memory is taken for it. */
#pragma once

#include "lbm3d/flow/units.h"
#include "lbm3d/lbm/lattice.h"

typedef struct {
    const FlowOptions *options;
    Domain domain;
    LatticeOptions lattice;
    Units units;
} FlowPlan;

/* First the cells and who holds them. That is quick at any size, and gives the memory needed. */
Error *flow_plan_cells(const FlowOptions *options, const World *world, const Device *device,
                       FlowPlan *plan);

/* Collective. Then the units, for which the starting fields are evaluated: in every cell, or with
 * `coarse` in a bounded sample. */
Error *flow_plan_units(FlowPlan *plan, bool coarse);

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
