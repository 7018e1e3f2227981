#include "lbm3d/lbm/tiling.h"

#include <math.h>

enum {
    SIDE_COST = 8,      /* the two cells beside a tile's row cost as much as this many in it */
    MAX_GRID_Z = 65535, /* CUDA's limit */
};

static double tiles_in_plane(const MarchKernel *kernel, const int cells[3])
{
    return (double)pieces(cells[0], kernel->width) * pieces(cells[1], kernel->height);
}

static double plane_cost(const MarchKernel *kernel, const int cells[3])
{
    return tiles_in_plane(kernel, cells) * (kernel->width + SIDE_COST) * (kernel->height + 2);
}

/* A march reads two planes more than it writes, so depth pays until processors go idle. */
static double march_cost(const Device *device, const Tiling *tiling, const int cells[3])
{
    const double tiles = tiles_in_plane(tiling->kernel, cells) * pieces(cells[2], tiling->depth);
    return ceil(tiles / (device->processors * tiling->kernel->resident)) * (tiling->depth + 2);
}

Tiling tiling_choose(const Device *device, const KernelTable *kernels, const int cells[3])
{
    Tiling best = {.depth = pieces(cells[2], MAX_GRID_Z)};
    for (int i = 0; i < kernels->march_count; i++) {
        const MarchKernel *kernel = &kernels->marches[i];
        if (kernel->shared_bytes <= device->shared_bytes &&
            (!best.kernel || plane_cost(kernel, cells) < plane_cost(best.kernel, cells)))
            best.kernel = kernel;
    }
    g_assert(best.kernel); /* some tiles fit the oldest GPU that opens */

    for (Tiling trial = best; trial.depth <= best.kernel->max_depth; trial.depth++)
        if (march_cost(device, &trial, cells) < march_cost(device, &best, cells))
            best = trial;
    return best;
}
