/* All that is decided about a flow before any of the device's memory is taken for it. */
#pragma once

#include "lbm3d/lbm/lattice.h"
#include "lbm3d/setup/faces.h"
#include "lbm3d/setup/schedule.h"
#include "lbm3d/setup/units.h"

/* Its parts point at one another, so it must not move. */
typedef struct {
    const FlowOptions *options;
    Domain domain;
    LayoutOptions split;
    bool coarse; /* see plan_boundaries */
    Face faces[FACES];
    Solids solids;
    LatticeOptions lattice;
    Units units;
    int64_t last_step; /* INT64_MAX for a run that ends only when it has converged */
} Plan;

/* The first stage of a plan: the box and its cells. The options must outlive the plan, which must
 * be cleared even after a failure of any stage. */
Error *plan_domain(const FlowOptions *options, Plan *plan);

/* The second stage: the faces, and the grid of ranks. A small box may have no room for all `ranks`.
 */
Error *plan_split(Plan *plan, int ranks);

/* Frees what the stages have allocated. */
void plan_clear(Plan *plan);

/* Then this rank's part, which gives nearly all the memory needed. The world has as many ranks as
 * that grid. */
void plan_place(Plan *plan, const World *world, const Device *device);

/* Collective. Then the bodies and the faces. A `coarse` plan is of a case too large to run: it
 * reads its bodies but gives them no cells, and evaluates formulas in a bounded sample. */
Error *plan_boundaries(Plan *plan, bool coarse);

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

/* The factor that turns a force into its coefficient; NaN without reference.area. */
double plan_coefficient_scale(const Plan *plan);
