/* The preconditioner: one symmetric V-cycle in single precision, down to a single cell. */
#pragma once

#include "lbm3d/poisson/level.h"
#include "lbm3d/poisson/options.h"

typedef struct {
    Buffer kinds, bases; /* see SmoothArgs; empty with plain sweeps */
} Tiles;

typedef struct {
    const PoissonKernels *kernels;
    MultigridLevel *levels; /* the finest first */
    int count;
    Buffer openings;
    Tiles tiles;
} Multigrid;

struct Openings;

double multigrid_bytes(const PoissonOptions *options);

/* Collective. After a failure it must still be destroyed. */
Error *multigrid_create(const PoissonOptions *options, const struct Openings *openings,
                        Multigrid *multigrid);
void multigrid_destroy(Multigrid *multigrid);

/* Collective. Makes the finest level's correction an estimate of the solution for `scale` times its
 * source. */
void multigrid_cycle(Multigrid *multigrid, double scale);
