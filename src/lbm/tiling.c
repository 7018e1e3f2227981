#include "lbm3d/lbm/tiling.h"

#include <math.h>

enum {
    SIDE_COST = 8,  /* the two cells beside a tile's row cost as much as this many in it */
    START_COST = 4, /* a march reads two planes more than it writes, and idles for about two more */
    MAX_GRID_Z = 65535, /* CUDA's limit */
};

/* What a tile that fills a processor costs more in a broken march. A smaller one follows solids and
 * hollows more closely, and leaves room for another level's kernels. */
static const double LONE_TILE_COST = 1.1;

static double tiles_in_plane(const StepKernel *kernel, const int cells[3])
{
    return (double)pieces(cells[0], kernel->width) * pieces(cells[1], kernel->height);
}

static double plane_cost(const StepKernel *kernel, const int cells[3], bool is_broken)
{
    return tiles_in_plane(kernel, cells) * (kernel->width + SIDE_COST) *
           (kernel->height + 2 * kernel->ring) *
           (is_broken && kernel->resident == 1 ? LONE_TILE_COST : 1);
}

/* The relative time of a step with a tiling. Deeper tiles cost less, until processors idle. */
static double march_cost(const Device *device, const Tiling *tiling, const int cells[3])
{
    const double tiles = tiles_in_plane(tiling->kernel, cells) * pieces(cells[2], tiling->depth);
    return ceil(tiles / (device->processors * tiling->kernel->resident)) *
           (tiling->depth + START_COST);
}

int tiling_depth(const Device *device, const StepKernel *kernel, const int cells[3])
{
    Tiling best = {kernel, pieces(cells[2], MAX_GRID_Z)};
    for (Tiling trial = best; trial.depth <= kernel->max_depth; trial.depth++)
        if (march_cost(device, &trial, cells) < march_cost(device, &best, cells))
            best = trial;
    return best.depth;
}

int tiling_slab_depth(const Device *device, const StepKernel *kernel, const int cells[3])
{
    const int alone = tiling_depth(device, kernel, cells);
    return device->is_gpu ? MAX(alone, MIN(cells[2], kernel->max_depth)) : alone;
}

bool tiling_allows(const Device *device, const StepKernel *kernel, const FieldShape *shape)
{
    return kernel->shared_bytes <= device->shared_bytes &&
           !(kernel->loads_pairs && shape->wraps[0] && shape->cells[0] % 2);
}

Tiling tiling_choose(const Device *device, const BulkKernels *kernels, const FieldShape *shape,
                     bool is_broken)
{
    const int *cells = shape->cells;
    Tiling best = {0};
    for (int i = 0; i < kernels->step_count; i++) {
        const StepKernel *kernel = &kernels->steps[i];
        if (tiling_allows(device, kernel, shape) &&
            (!best.kernel ||
             plane_cost(kernel, cells, is_broken) < plane_cost(best.kernel, cells, is_broken)))
            best.kernel = kernel;
    }
    g_assert(best.kernel); /* some tiles fit the oldest GPU that opens */

    best.depth = tiling_depth(device, best.kernel, cells);
    return best;
}

/* Slabs are cut between tiles in the plane, so that no tile is left part full. */
BulkRegions tiling_regions(const Tiling *tiling, const int cells[3], unsigned exchanged)
{
    const int unit[3] = {tiling->kernel->width, tiling->kernel->height, 1};
    BulkRegions regions = {.interior = {.end = {cells[0], cells[1], cells[2]}}};
    CellRange *rest = &regions.interior;
    for (int face = FACES - 1; face >= 0; face--) {
        const int axis = face / 2;
        if (!(exchanged & 1U << face))
            continue;
        CellRange *slab = &regions.slabs[face];
        *slab = *rest;
        if (face % 2)
            slab->begin[axis] = rest->end[axis] = (cells[axis] - 1) / unit[axis] * unit[axis];
        else
            slab->end[axis] = rest->begin[axis] = MIN(unit[axis], rest->end[axis]);
    }
    return regions;
}
