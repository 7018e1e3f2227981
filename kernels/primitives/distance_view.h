/* The signed distance to a body's surface, as kernels see it. Nodes lie half a cell apart, and only
 * the bricks of nodes near the surface are stored. */
#pragma once

#include "kernels/primitives/portable.h"

/* A brick repeats the first nodes of the next ones, so that it holds all the corners of its gaps.
 */
enum { NODES_IN_CELL = 2, BRICK_GAPS = 8, BRICK_SIDE = BRICK_GAPS + 1 };
enum { BRICK_NODES = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE };

/* In place of a brick's index. */
enum { BRICK_OUTSIDE = -1, BRICK_INSIDE = -2 };

/* A node counts so many steps for a cell. Greater distances than the reach are stored as that. */
enum { DISTANCE_STEPS = 64 };
#define DISTANCE_REACH 1.75F

/* What a node knows of the parts that are widened because they are thin. The first direction is the
 * unit normal of the nearest such part. The second is at a right angle to it, and is zero unless
 * another part joins there. Both count DIRECTION_STEPS for one. */
enum { THIN_DIRECTIONS = 2, DIRECTION_STEPS = 127 };
typedef struct __attribute__((aligned(8))) {
    int8_t distance; /* from the true surface */
    int8_t across[THIN_DIRECTIONS][3];
} ThinNode;

typedef struct {
    int bricks[3];
    const int *index;     /* for each brick, x fastest */
    const int8_t *nodes;  /* BRICK_NODES for each stored brick, x fastest */
    const ThinNode *thin; /* laid out like `nodes`; NULL if no part is thin */
} DistanceView;

/* The eight nodes round a point. */
enum { GAP_CORNERS = 8 };
typedef struct {
    ptrdiff_t first; /* of those that are stored; or BRICK_OUTSIDE or BRICK_INSIDE */
    float share[3];  /* of the way to the last */
} NodeGap;

/* Finds the gap of a point that is given in nodes. */
KERNEL_INLINE NodeGap gap_at(const DistanceView *field, const float point[3])
{
    NodeGap gap = {BRICK_OUTSIDE, {0}};
    int brick = 0, node = 0;
    UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        if (!(point[axis] >= 0 && point[axis] < (float)(BRICK_GAPS * field->bricks[axis])))
            return gap;
        const int whole = (int)point[axis];
        gap.share[axis] = point[axis] - (float)whole;
        brick = brick * field->bricks[axis] + whole / BRICK_GAPS;
        node = node * BRICK_SIDE + whole % BRICK_GAPS;
    }
    const int stored = field->index[brick];
    gap.first = stored < 0 ? stored : (ptrdiff_t)stored * BRICK_NODES + node;
    return gap;
}

/* The index of a stored gap's corner, whose bit `axis` says that it is the upper on that axis. */
KERNEL_INLINE ptrdiff_t gap_corner(const NodeGap *gap, int corner)
{
    return gap->first + ((corner / 4 * BRICK_SIDE + corner / 2 % 2) * BRICK_SIDE + corner % 2);
}

/* The distance in cells within a gap, from the steps at its corners. */
KERNEL_INLINE float gap_interpolate(const NodeGap *gap, const int8_t corners[GAP_CORNERS])
{
    float rows[GAP_CORNERS / 2];
    UNROLL
    for (int k = 0; k < GAP_CORNERS; k += 2)
        rows[k / 2] = (float)corners[k] + gap->share[0] * (float)(corners[k + 1] - corners[k]);
    const float below = rows[0] + gap->share[1] * (rows[1] - rows[0]);
    const float above = rows[2] + gap->share[1] * (rows[3] - rows[2]);
    return (below + gap->share[2] * (above - below)) / DISTANCE_STEPS;
}

/* The distance in cells from the widened body, negative inside, at a point given in nodes. */
KERNEL_INLINE float distance_at(const DistanceView *field, const float point[3])
{
    const NodeGap gap = gap_at(field, point);
    if (gap.first < 0)
        return gap.first == BRICK_INSIDE ? -DISTANCE_REACH : DISTANCE_REACH;
    int8_t corners[GAP_CORNERS];
    UNROLL
    for (int k = 0; k < GAP_CORNERS; k++)
        corners[k] = field->nodes[gap_corner(&gap, k)];
    return gap_interpolate(&gap, corners);
}

/* Returns the distance from the true surface in a stored gap, and gives the corner that the
 * widening changes most. The field must have thin parts. */
KERNEL_INLINE float true_distance_in(const DistanceView *field, const NodeGap *gap,
                                     ThinNode *widest)
{
    int8_t corners[GAP_CORNERS];
    int most = -1;
    UNROLL
    for (int k = 0; k < GAP_CORNERS; k++) {
        const ThinNode node = field->thin[gap_corner(gap, k)];
        const int widening = node.distance - field->nodes[gap_corner(gap, k)];
        corners[k] = node.distance;
        if (widening > most) {
            most = widening;
            *widest = node;
        }
    }
    return gap_interpolate(gap, corners);
}
