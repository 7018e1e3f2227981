/* One rank's part of a level of the multigrid, and its ties to the next finer one. */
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

double level_bytes(const Layout *layout);

/* `finer` is NULL for the finest level, whose view still needs its openings. After a failure the
 * level must still be destroyed. */
Error *level_create(const Device *device, const Layout *layout, const MultigridLevel *finer,
                    MultigridLevel *level);
void level_destroy(MultigridLevel *level);

/* For blocks of side x side x side cells, aligned in the whole box. */
Colouring level_colouring(const MultigridLevel *level, int side);

/* The rest are collective. Works out a coarse level's operator. */
void level_weigh(const MultigridLevel *fine, MultigridLevel *coarse);

/* The coarse source becomes the sums of the fine residual. */
void level_restrict(MultigridLevel *fine, MultigridLevel *coarse);

/* Adds the coarse correction to the fine one. */
void level_prolong(const MultigridLevel *fine, MultigridLevel *coarse);

void level_fill_ghosts(MultigridLevel *level);
