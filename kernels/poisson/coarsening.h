/* Restriction and prolongation between a multigrid level and the next, whose cells are aggregates
 * of up to 2 x 2 x 2.
 *
 * A rank whose first layer is odd begins inside another rank's aggregates. Its part of their sums
 * goes into its ghost cells, for a gather-scatter to add. The sums are of floats, in doubles, so
 * their order does not show. */
#pragma once

#include "kernels/poisson/operator.h"

enum { AGGREGATE_MEMBERS = 8 };

/* The coarse cell at a place in a launch over all aggregates that this rank has a part in. */
KERNEL_INLINE Cell aggregate_at(const LevelView *fine, Cell place)
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        place.at[axis] -= fine->first[axis] & 1;
    return place;
}

/* Gives the fine cell that is one member of an aggregate, and returns whether this rank stores it.
 */
KERNEL_INLINE bool aggregate_member(const LevelView *fine, Cell place, int member, Cell *cell)
{
    bool inside = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        cell->at[axis] = 2 * place.at[axis] + (member >> axis & 1) - (fine->first[axis] & 1);
        inside &= cell->at[axis] >= 0 && cell->at[axis] < fine->source.cells[axis];
    }
    return inside && view_stores(&fine->source, *cell);
}

/* Sets one coarse cell's source to the sum of the fine residuals of this rank's members. */
KERNEL_INLINE void restrict_aggregate(const CoarseningArgs *args, Cell place)
{
    double sum = 0;
    UNROLL
    for (int member = 0; member < AGGREGATE_MEMBERS; member++) {
        Cell cell;
        if (aggregate_member(&args->fine, place, member, &cell))
            sum += level_row(&args->fine, cell).residual;
    }
    *double_at(&args->coarse.source, aggregate_at(&args->fine, place)) = sum;
}

/* Adds one coarse cell's correction to each of this rank's members. */
KERNEL_INLINE void prolong_aggregate(const CoarseningArgs *args, Cell place)
{
    const float change = *float_at(&args->coarse.correction, aggregate_at(&args->fine, place));
    float before[AGGREGATE_MEMBERS];
    Cell cell;
    UNROLL
    for (int member = 0; member < AGGREGATE_MEMBERS; member++)
        before[member] = aggregate_member(&args->fine, place, member, &cell)
                             ? *float_at(&args->fine.correction, cell)
                             : 0;
    UNROLL
    for (int member = 0; member < AGGREGATE_MEMBERS; member++)
        if (aggregate_member(&args->fine, place, member, &cell))
            *float_at(&args->fine.correction, cell) = before[member] + change;
}

/* The width of a layer of the whole level, in the level's cells; zero beyond the box. */
KERNEL_INLINE double layer_width(const LevelView *level, int axis, int layer)
{
    const int whole = level->whole[axis];
    if (!level->periodic[axis] && (layer < 0 || layer == whole))
        return 0;
    return layer < 0 || layer == whole - 1 ? level->last_width[axis] : 1;
}

/* The distance from a cell's centre to the next, or to the box's face, in the level's cells. */
KERNEL_INLINE double distance_across(const LevelView *level, Cell cell, int face)
{
    const int axis = face / 2, layer = level->first[axis] + cell.at[axis];
    return (layer_width(level, axis, layer) + layer_width(level, axis, layer + face_sign(face))) /
           2;
}

/* Leaves the open area of one face of the aggregate in the coarse level's source. */
KERNEL_INLINE void sum_aggregate_area(const CoarseningArgs *args, Cell place)
{
    const LevelView *fine = &args->fine;
    const int face = args->face, axis = face / 2;
    double area = 0;
    for (int member = 0; member < AGGREGATE_MEMBERS; member++) {
        Cell cell;
        if (!aggregate_member(fine, place, member, &cell))
            continue;
        const int layer = fine->first[axis] + cell.at[axis];
        float weights[FACES];
        level_weights(fine, cell, weights);
        if (layer % 2 == face % 2 || (face % 2 && layer == fine->whole[axis] - 1))
            area += (float)(weights[face] * distance_across(fine, cell, face));
    }
    *double_at(&args->coarse.source, aggregate_at(fine, place)) = area;
}

/* Turns the open area in a coarse cell's source into the weight of args->face. The only layer of a
 * periodic axis has no neighbour but itself, and gets zero. */
KERNEL_INLINE void weigh_coarse_cell(const CoarseningArgs *args, Cell cell)
{
    const LevelView *coarse = &args->coarse;
    const int face = args->face;
    const bool alone = coarse->periodic[face / 2] && coarse->whole[face / 2] == 1;
    const double area = alone ? 0 : *double_at(&coarse->source, cell);
    float_at(&coarse->weights, cell)[face * coarse->weights.component_stride] =
        (float)(area / (2 * distance_across(coarse, cell, face)));
}
