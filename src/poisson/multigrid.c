#include "lbm3d/poisson/multigrid.h"
#include "tiles.h"

enum { SWEEPS = 2 }; /* before the coarser level, and again after it */

static int count_levels(const PoissonOptions *options)
{
    int count = 1;
    for (Layout level = options->layout; box_volume(&level.whole) > 1; count++)
        level = layout_coarsen(&level);
    return count;
}

double multigrid_bytes(const PoissonOptions *options)
{
    Layout level = options->layout;
    double bytes = box_volume(&level.patch) + tiles_bytes(&level);
    for (int left = count_levels(options); left > 0; left--, level = layout_coarsen(&level))
        bytes += level_bytes(&level);
    return bytes;
}

static Error *create(const PoissonOptions *options, const FaceMasks *face_masks,
                     Multigrid *multigrid)
{
    MultigridLevel *finest = multigrid->levels;
    TRY(level_create(options->device, &options->layout, NULL, finest));
    for (MultigridLevel *fine = finest; fine + 1 < finest + multigrid->count; fine++) {
        const Layout coarse = layout_coarsen(&fine->layout);
        TRY(level_create(options->device, &coarse, fine, fine + 1));
    }
    TRY(buffer_upload(options->device, face_masks->masks, (size_t)box_volume(&face_masks->box),
                      &multigrid->face_masks));
    finest->view.face_masks = multigrid->face_masks.data;
    finest->view.fixed_faces = face_masks->fixed_faces;
    return options->smoother == SMOOTHER_TILES ? tiles_create(finest, face_masks, &multigrid->tiles)
                                               : NULL;
}

Error *multigrid_create(const PoissonOptions *options, const FaceMasks *face_masks,
                        Multigrid *multigrid)
{
    const int count = count_levels(options);
    *multigrid = (Multigrid){.levels = g_new0(MultigridLevel, count), .count = count};
    TRY(world_agree(options->layout.world, create(options, face_masks, multigrid)));
    for (int depth = 1; depth < count; depth++)
        level_weigh(&multigrid->levels[depth - 1], &multigrid->levels[depth]);
    return NULL;
}

void multigrid_destroy(Multigrid *multigrid)
{
    for (int depth = 0; depth < multigrid->count; depth++)
        level_destroy(&multigrid->levels[depth]);
    g_free(multigrid->levels);
    buffer_destroy(&multigrid->face_masks);
    buffer_destroy(&multigrid->tiles.kinds);
    buffer_destroy(&multigrid->tiles.bases);
    *multigrid = (Multigrid){0};
}

/* Conjugate gradients needs a symmetric cycle, so on the way up the colours run backwards. */
static void smooth(const Multigrid *multigrid, MultigridLevel *level, bool backwards)
{
    const bool tiled = level == multigrid->levels && multigrid->tiles.kinds.data;
    SmoothKernel *kernel = tiled ? level_kernels(level)->smooth_tiles : level_kernels(level)->sweep;
    SmoothArgs args = {.level = level->view,
                       .colouring = level_colouring(level, tiled ? CUBE_SIDE : 1),
                       .kinds = multigrid->tiles.kinds.data,
                       .bases = multigrid->tiles.bases.data};
    const int *cells = args.colouring.cells, colours = args.colouring.count;
    const Cell places = level->layout.list && !tiled
                            ? view_launch(&level->view.source)
                            : (Cell){{pieces(cells[0], 2), cells[1], cells[2]}};
    for (int pass = 0; pass < colours * (tiled ? 1 : SWEEPS); pass++) {
        args.colour = backwards ? colours - 1 - pass % colours : pass % colours;
        level_fill_ghosts(level);
        kernel(places.at, &args, NULL);
    }
}

static void cycle(const Multigrid *multigrid, MultigridLevel *level)
{
    MultigridLevel *coarse = level + 1;
    level_kernels(level)->clear_correction(view_launch(&level->view.source).at, &level->view, NULL);
    smooth(multigrid, level, false);
    if (coarse < multigrid->levels + multigrid->count) {
        level_restrict(level, coarse);
        cycle(multigrid, coarse);
        level_prolong(level, coarse);
    }
    smooth(multigrid, level, true);
}

void multigrid_cycle(Multigrid *multigrid, double scale)
{
    multigrid->levels->view.scale = scale;
    cycle(multigrid, multigrid->levels);
}
