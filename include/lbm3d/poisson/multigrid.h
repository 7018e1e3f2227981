/* The preconditioner: one symmetric V-cycle in single precision, down to a single cell. */
#pragma once

#include "lbm3d/poisson/level.h"
#include "lbm3d/poisson/options.h"

typedef struct {
    MultigridLevel *levels; /* the finest first */
    int count;
    Buffer face_masks;
    SmootherTiles tiles;
} Multigrid;

struct FaceMasks;

/* The bytes of device memory that multigrid_create takes on this rank. */
double multigrid_bytes(const PoissonOptions *options);

/* Collective. Allocates every level and works out its operator. Free them with multigrid_destroy,
 * even after a failure. */
Error *multigrid_create(const PoissonOptions *options, const struct FaceMasks *face_masks,
                        Multigrid *multigrid);

/* Frees all levels of a multigrid, and zeroes it. */
void multigrid_destroy(Multigrid *multigrid);

/* Collective. Takes one V-cycle, which makes the finest level's correction an estimate of the
 * solution for `scale` times its source. */
void multigrid_cycle(Multigrid *multigrid, double scale);
