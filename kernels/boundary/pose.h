/* Where a moving body is in one step, and how it moves. All is in lattice units and along the
 * storage axes. Those may be left-handed, so turns are matrices and not axial vectors. */
#pragma once

#include "kernels/primitives/distance_view.h"
#include "kernels/primitives/view.h"

/* A vector that is linear in the offset r from a pose's centre: at_centre + gradient r. */
typedef struct {
    float at_centre[3], gradient[3][3];
} LinearField;

typedef struct {
    int corner[3];   /* the first cell of the body's window, in its block */
    float centre[3]; /* of the spin, from the corner */
    LinearField velocity, acceleration;
    LinearField nodes; /* the place in the body's DistanceView */
    /* What the links of a body that spins in place carry on average; see motion_set.c. */
    float imbalance;
} Pose;

/* One component of a linear field. */
KERNEL_INLINE float linear_field_at(const LinearField *field, const float offset[3], int axis)
{
    const float *slope = field->gradient[axis];
    return field->at_centre[axis] +
           (slope[0] * offset[0] + slope[1] * offset[1] + slope[2] * offset[2]);
}

/* Gives the offset from a pose's centre of a cell that is counted from the pose's corner. */
KERNEL_INLINE void pose_offset(const Pose *pose, Cell in_window, float offset[3])
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = (float)in_window.at[axis] - pose->centre[axis];
}

/* A body that sweeps through the cells. Its window is a box of cells that holds it in any pose. */
typedef struct {
    DistanceView distances;
    int window[3];
    int period[3]; /* the cells along an axis round which the body wraps; otherwise zero */
    int pose;      /* its index among those of a step */
} SweptBody;

/* Gives the place of a cell of a body's window in its DistanceView. */
KERNEL_INLINE void pose_node(const Pose *pose, Cell in_window, float point[3])
{
    float offset[3];
    pose_offset(pose, in_window, offset);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        point[axis] = linear_field_at(&pose->nodes, offset, axis);
}

/* The signed distance of a cell of a body's window from its surface, in cells. */
KERNEL_INLINE float swept_distance_in_window(const SweptBody *body, const Pose *pose,
                                             Cell in_window)
{
    float point[3];
    pose_node(pose, in_window, point);
    return distance_at(&body->distances, point);
}

/* The same for any cell of the block. */
KERNEL_INLINE float swept_distance(const SweptBody *body, const Pose *pose, Cell cell)
{
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        cell.at[axis] -= pose->corner[axis];
        cell.at[axis] += cell.at[axis] < 0 ? body->period[axis] : 0;
        if (cell.at[axis] < 0 || cell.at[axis] >= body->window[axis])
            return DISTANCE_REACH;
    }
    return swept_distance_in_window(body, pose, cell);
}
