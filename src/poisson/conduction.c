#include "lbm3d/poisson/conduction.h"
#include "labels.h"

#include "lbm3d/parallel/reduction.h"

/* The tolerances of the solves: for the conductivity, whose error goes with the square of its own,
 * and for a flow's start. */
static const double TOLERANCE = 1e-5, ROUGH_TOLERANCE = 1e-3;

typedef struct {
    const PoissonKernels *kernels;
    ConductionArgs args;
} AppliedField;

static void write_source(void *context, const Field *source)
{
    AppliedField *applied = context;
    applied->args.field = source->view;
    applied->kernels->field_source(view_launch(&source->view).at, &applied->args, NULL);
}

/* Collective. The caller destroys the solver, after a failure too. */
static Error *solve(const PoissonOptions *options, int axis, double tolerance, Poisson *poisson,
                    AppliedField *applied, PoissonOutcome *outcome)
{
    TRY(poisson_create(options, poisson));
    *applied = (AppliedField){level_kernels(poisson_finest(poisson)),
                              {.face_masks = poisson_finest(poisson)->view.face_masks,
                               .axis = options->layout.orientation.storage_axis[axis]}};
    return poisson_solve(poisson, &(PoissonSource){write_source, applied}, tolerance, outcome);
}

Error *conduction_estimate_potential(const PoissonOptions *options, int axis, PotentialTaker *take,
                                     void *context)
{
    g_auto(Poisson) poisson = {0};
    AppliedField applied;
    PoissonOutcome outcome;
    TRY(solve(options, axis, ROUGH_TOLERANCE, &poisson, &applied, &outcome));
    return poisson_succeeded(outcome.reason)
               ? world_agree(options->layout.world, take(context, &poisson.solution))
               : NULL;
}

static Error *measure_current(const PoissonOptions *options, int axis, Conduction *conduction)
{
    g_auto(Poisson) poisson = {0};
    AppliedField applied;
    TRY(solve(options, axis, TOLERANCE, &poisson, &applied, &conduction->outcome));
    applied.args.field = poisson.solution.view;
    const int parts = applied.kernels->current(view_launch(&applied.args.field).at, &applied.args,
                                               poisson.parts.data);
    Tally tally;
    TRY(reduction_finish(options->layout.world, &poisson.parts, parts, &tally));
    conduction->conductivity = tally.sum[0] / box_volume(&options->layout.whole);
    return NULL;
}

/* The solver closes a periodic axis of one cell, along which each cell is a channel of its own. */
static void measure_flat(const PoissonOptions *options, int axis, Conduction *conduction)
{
    const Voxels *voxels = options->voxels;
    double cells = box_volume(&options->layout.patch);
    for (int64_t i = 0; voxels && i < (int64_t)box_volume(&voxels->box); i++)
        cells -= voxels->body[i] != 0;
    for (unsigned i = 0; voxels && i < voxels->cuts->len; i++)
        cells -= g_array_index(voxels->cuts, CutCell, i).body[face_link(2 * axis)] != 0;
    world_sum(options->layout.world, &cells, 1);
    conduction->connected_cells = cells;
    conduction->conductivity = cells / box_volume(&options->layout.whole);
}

Error *conduction_measure(const PoissonOptions *options, int axis, Conduction *conduction)
{
    const LayoutOptions *split = &options->layout.options;
    const int storage_axis = options->layout.orientation.storage_axis[axis];
    *conduction = (Conduction){.outcome = {.reason = POISSON_NO_SOURCE}};
    if (split->periodic[axis] && split->cells[axis] == 1) {
        measure_flat(options, axis, conduction);
        return NULL;
    }
    TRY(labels_count_connected(options, storage_axis, &conduction->connected_cells));
    return conduction->connected_cells > 0 ? measure_current(options, axis, conduction) : NULL;
}
