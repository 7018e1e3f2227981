/* One rank's part of a level of the multigrid, and its exchanges with the next finer level. */
#pragma once

#include "lbm3d/grid/halo.h"

#include "kernels/poisson/kernel_table.h"

typedef struct {
    Layout layout;
    Field source, correction, weights; /* the finest has no weights */
    GatherScatter halo;                /* for any field of floats on the level */
    GatherScatter sums, spread;        /* see aggregates.h */
    LevelView view;
} MultigridLevel;

/* The bytes of device memory that level_create takes on this rank. */
double level_bytes(const Layout *layout);

/* Allocates a multigrid level. `finer` is NULL for the finest, whose view still needs its masks.
 * Free the level with level_destroy, even after a failure. */
Error *level_create(const Device *device, const Layout *layout, const MultigridLevel *finer,
                    MultigridLevel *level);

/* Frees a multigrid level's fields and plans. */
void level_destroy(MultigridLevel *level);

/* The kernels for a level's storage. Only the finest level can be sparse. */
const PoissonKernels *level_kernels(const MultigridLevel *level);

/* The sides of a launch over the finest level's pencils. */
Cell level_pencils(const MultigridLevel *level);

/* The colouring of a level's blocks of side x side x side cells, aligned in the whole box. */
Colouring level_colouring(const MultigridLevel *level, int side);

/* Collective. Works out a coarse level's operator from the fine level's. */
void level_weigh(const MultigridLevel *fine, MultigridLevel *coarse);

/* Collective. Sets the coarse level's source to the sums of the fine residual. */
void level_restrict(MultigridLevel *fine, MultigridLevel *coarse);

/* Collective. Adds the coarse level's correction to the fine level's. */
void level_prolong(const MultigridLevel *fine, MultigridLevel *coarse);

/* Collective. Exchanges the halo of a level's correction. */
void level_fill_ghosts(MultigridLevel *level);

/* What the tile smoother knows of the finest level's tiles. */
typedef struct {
    Buffer kinds, bases; /* see SmoothArgs; empty with plain sweeps */
} SmootherTiles;
