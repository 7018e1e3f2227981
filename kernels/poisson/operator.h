/* The negative Laplacian, by finite volumes:
 *
 *   (A x)(cell) = sum over its faces of weight * (x(cell) - x(neighbour))
 *
 * A weight is the open area over the distance: 1 between cells, and 0 at a wall. A fixed face of
 * the box lies half a cell away and has 2; the ghost cells behind it hold its value, zero. */
#pragma once

#include "kernels/poisson/arguments.h"

/* The address of a cell in a field of floats. */
KERNEL_INLINE float *float_at(const FieldView *view, Cell cell)
{
    return (float *)view->data + view_offset(view, cell);
}

/* The address of a cell in a field of doubles. */
KERNEL_INLINE double *double_at(const FieldView *view, Cell cell)
{
    return (double *)view->data + view_offset(view, cell);
}

/* The mask of a cell's open faces, on the finest level. */
KERNEL_INLINE unsigned finest_face_masks(const LevelView *level, Cell cell)
{
    return level->face_masks[view_index(&level->source, cell)];
}

/* Gives the weights of a cell's six faces on the finest level: 0, 1 or 2. */
KERNEL_INLINE void finest_weights(const LevelView *level, Cell cell, float weights[FACES])
{
    const unsigned open = finest_face_masks(level, cell);
    const unsigned fixed = level->fixed_faces & view_faces_of(&level->source, cell);
    UNROLL
    for (int face = 0; face < FACES; face++)
        weights[face] = !(open & 1U << face) ? 0.0F : fixed & 1U << face ? 2.0F : 1.0F;
}

/* Gives the weights of a cell's six faces on any level. */
KERNEL_INLINE void level_weights(const LevelView *level, Cell cell, float weights[FACES])
{
    if (level->face_masks) {
        finest_weights(level, cell, weights);
        return;
    }
    const float *stored = float_at(&level->weights, cell);
    UNROLL
    for (int face = 0; face < FACES; face++)
        weights[face] = stored[face * level->weights.component_stride];
}

/* A row of the system for a level's correction. */
typedef struct {
    float residual;
    float diagonal; /* zero for a cell with no open face, whose correction is zero */
} Row;

/* The residual and the diagonal of one cell, for the level's present correction. */
KERNEL_INLINE Row level_row(const LevelView *level, Cell cell)
{
    const float *all = (const float *)level->correction.data,
                own = *float_at(&level->correction, cell);
    Row row = {(float)(level->scale * *double_at(&level->source, cell)), 0};
    float weights[FACES];
    level_weights(level, cell, weights);
    UNROLL
    for (int face = 0; face < FACES; face++) {
        row.residual -=
            weights[face] * (own - all[view_offset_behind(&level->correction, cell, face)]);
        row.diagonal += weights[face];
    }
    return row;
}
