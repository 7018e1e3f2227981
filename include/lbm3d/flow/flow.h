/* A flow in the user's units. Every call but flow_visit is collective. */
#pragma once

#include "lbm3d/flow/plan.h"
#include "lbm3d/lbm/fluid.h"

typedef struct {
    const FlowPlan *plan;
    Lattice lattice;
    int64_t step;
} Flow;

typedef struct {
    double kinetic_energy; /* the mean of u^2 / 2 */
    double max_speed;
    double mean_density;
    double density_deviation; /* the largest, as a fraction of fluid.density */
} FlowTotals;

/* Takes the memory. After a failure it must still be destroyed. */
Error *flow_create(const FlowPlan *plan, Flow *flow);
void flow_destroy(Flow *flow);

/* Sets the state at time zero. */
Error *flow_start(Flow *flow);

/* Fails with STATUS_DIVERGED if a cell becomes unsound; `step` is then the step at which it did. */
Error *flow_advance(Flow *flow, int steps);

Error *flow_totals(Flow *flow, FlowTotals *totals);

/* Hands the velocity and pressure in this rank's part of `box` to `visitor`, a chunk at a time. */
typedef Error *FlowVisitor(void *context, const Box *chunk, const Samples *samples);
Error *flow_visit(Flow *flow, const Box *box, FlowVisitor *visitor, void *context);
