/* The shape of a body that moves, in cells of its own that move with it. */
#pragma once

#include "lbm3d/geometry/surface.h"

#include "kernels/primitives/distance_view.h"

/* In cells. A thinner part holds back the flow across it over this width, or fluid would seep
 * through it. */
#define MIN_SWEPT_THICKNESS 2.0

typedef struct {
    Domain grid; /* where those cells lie while the body is where the case puts it */
    SurfaceMesh surface;
    /* For each triangle, by how many cells the wall lies outside it to widen a thin part. */
    float *swelling;
    DistanceView distances; /* the centre of the cell i is the node NODES_IN_CELL i + 1 */
    int stored_bricks;
} MovingShape;

/* Loads a body of a scene again, on cells of the scene's size. No point of the body moves along the
 * axes in the mask `fixed_axes`. There the scene's faces cut it off, and it has no surface in them.
 * The caller clears the shape, after a failure too. */
Error *moving_shape_load(const Scene *scene, int body, unsigned fixed_axes, MovingShape *shape);

/* Frees the arrays of a shape. A zeroed one is allowed. */
void moving_shape_clear(MovingShape *shape);

/* The bytes of the index of a shape's bricks. */
size_t moving_shape_index_bytes(const MovingShape *shape);

/* Gives a point of the surface in the user's units. */
void moving_shape_point(const MovingShape *shape, guint index, double position[3]);

/* Whether a shape stays put to within half a cell, as it spins about a unit axis through `centre`.
 */
bool moving_shape_is_round(const MovingShape *shape, const double centre[3], const double axis[3]);

/* The share of a shape's area that has swollen. */
double moving_shape_thin_share(const MovingShape *shape);
