#include "lbm3d/poisson/level.h"
#include "lbm3d/grid/aggregates.h"

#include <math.h>

static FieldShape weights_shape(const Layout *layout)
{
    FieldShape shape = halo_field_shape(layout, FACES, PRECISION_FP32);
    shape.wraps[0] = shape.wraps[1] = shape.wraps[2] = true;
    return shape;
}

double level_bytes(const Layout *layout)
{
    const FieldShape doubles = halo_field_shape(layout, 1, PRECISION_FP64),
                     floats = halo_field_shape(layout, 1, PRECISION_FP32),
                     weights = weights_shape(layout);
    const double own = field_bytes(&doubles) + field_bytes(&floats) + halo_bytes(layout, &floats);
    return layout->halvings ? own + field_bytes(&weights) + halo_bytes(layout, &doubles) : own;
}

static LevelView view_of(const MultigridLevel *level)
{
    const Layout *layout = &level->layout;
    const Orientation orientation = layout->orientation;
    LevelView view = {.source = level->source.view,
                      .correction = level->correction.view,
                      .weights = level->weights.view,
                      .scale = 1};
    for (int axis = 0; axis < 3; axis++) {
        const int stored = orientation.storage_axis[axis], whole = layout->whole.cells[axis];
        view.first[stored] = layout->patch.first[axis];
        view.whole[stored] = whole;
        view.periodic[stored] = layout->options.periodic[axis];
        view.last_width[stored] =
            ldexp(layout->options.cells[axis], -layout->halvings) - (whole - 1);
    }
    return view;
}

Error *level_create(const Device *device, const Layout *layout, const MultigridLevel *finer,
                    MultigridLevel *level)
{
    const FieldShape doubles = halo_field_shape(layout, 1, PRECISION_FP64),
                     floats = halo_field_shape(layout, 1, PRECISION_FP32),
                     weights = weights_shape(layout);
    *level = (MultigridLevel){.layout = *layout};
    TRY(field_create(device, &doubles, &level->source));
    TRY(field_create(device, &floats, &level->correction));
    TRY(halo_create(layout, &level->correction, &level->halo));
    if (finer) {
        TRY(field_create(device, &weights, &level->weights));
        TRY(aggregates_create(&finer->layout, &level->source, AGGREGATES_SUM, &level->sums));
        TRY(aggregates_create(&finer->layout, &level->correction, AGGREGATES_SPREAD,
                              &level->spread));
    }
    level->view = view_of(level);
    return NULL;
}

void level_destroy(MultigridLevel *level)
{
    field_destroy(&level->source);
    field_destroy(&level->correction);
    field_destroy(&level->weights);
    gather_scatter_destroy(&level->halo);
    gather_scatter_destroy(&level->sums);
    gather_scatter_destroy(&level->spread);
}

Colouring level_colouring(const MultigridLevel *level, int side)
{
    const LevelView *view = &level->view;
    Colouring colouring = {.count = 2};
    for (int axis = 0; axis < 3; axis++) {
        const int whole = pieces(view->whole[axis], side), cells = view->source.cells[axis];
        const bool odd_ring = view->periodic[axis] && whole % 2 && whole > 1;
        colouring.first[axis] = view->first[axis] / side;
        colouring.cells[axis] = cells ? pieces(view->first[axis] % side + cells, side) : 0;
        colouring.seam[axis] = odd_ring ? whole - 1 : -1;
        colouring.count = odd_ring ? 3 : colouring.count;
    }
    return colouring;
}

const PoissonKernels *level_kernels(const MultigridLevel *level)
{
    return poisson_kernels(level->source.buffer.device->is_gpu, level->layout.list);
}

Cell level_pencils(const MultigridLevel *level)
{
    Cell sides = view_launch(&level->view.source);
    sides.at[2] = pieces(sides.at[2], level_kernels(level)->pencil_cells);
    return sides;
}

static void over_aggregates(CoarseningKernel *kernel, const MultigridLevel *fine,
                            const MultigridLevel *coarse, int face)
{
    kernel(level_colouring(fine, 2).cells, &(CoarseningArgs){fine->view, coarse->view, face}, NULL);
}

void level_weigh(const MultigridLevel *fine, MultigridLevel *coarse)
{
    for (int face = 0; face < FACES; face++) {
        over_aggregates(level_kernels(fine)->sum_area, fine, coarse, face);
        halo_run(&coarse->sums, &coarse->source);
        level_kernels(fine)->weigh(coarse->view.source.cells,
                                   &(CoarseningArgs){fine->view, coarse->view, face}, NULL);
    }
}

void level_restrict(MultigridLevel *fine, MultigridLevel *coarse)
{
    level_fill_ghosts(fine);
    over_aggregates(level_kernels(fine)->restrict_residual, fine, coarse, 0);
    halo_run(&coarse->sums, &coarse->source);
}

void level_prolong(const MultigridLevel *fine, MultigridLevel *coarse)
{
    halo_run(&coarse->spread, &coarse->correction);
    over_aggregates(level_kernels(fine)->prolong, fine, coarse, 0);
}

void level_fill_ghosts(MultigridLevel *level)
{
    halo_run(&level->halo, &level->correction);
}
