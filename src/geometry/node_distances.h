/* The distances of a moving shape's nodes from its triangles, whose swelling is known. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/geometry/moving_shape.h"

/* Where a node lies along an axis, in the shape's cells. */
static inline double node_position(int node)
{
    return (node - 1.0) / NODES_IN_CELL;
}

/* The nodes that a triangle may bring within DISTANCE_REACH. */
Box node_distances_reach(const MovingShape *shape, guint triangle);

/* Fills in the nodes of a brick, from the indices of the triangles near it and from which of the
 * nodes are solid. `thin` is NULL for a shape without thin parts. */
void node_distances_fill(const MovingShape *shape, const Box *brick, const GArray *triangles,
                         const bool *solid, int8_t *stored, ThinNode *thin);
