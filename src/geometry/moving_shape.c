#include "lbm3d/geometry/moving_shape.h"

#include "lbm3d/base/vector.h"

void moving_shape_clear(MovingShape *shape)
{
    surface_clear(&shape->surface);
    g_free(shape->swelling);
    g_free((void *)shape->distances.index);
    g_free((void *)shape->distances.nodes);
    g_free((void *)shape->distances.thin);
    *shape = (MovingShape){0};
}

size_t moving_shape_index_bytes(const MovingShape *shape)
{
    const Box bricks = box_whole(shape->distances.bricks);
    return (size_t)box_volume(&bricks) * sizeof(int);
}

void moving_shape_point(const MovingShape *shape, guint index, double position[3])
{
    const double *x = &g_array_index(shape->surface.points, double, 3 * (size_t)index);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = shape->grid.origin[axis] + (x[axis] + 0.5) * shape->grid.spacing;
}

/* Any other shape has points that a turn takes out of it. No symmetry shares all of the angles. */
bool moving_shape_is_round(const MovingShape *shape, const double centre[3], const double axis[3])
{
    static const double angles[] = {0.3719, 1.1, 2.4};
    for (size_t i = 0; i < G_N_ELEMENTS(angles); i++) {
        const double cosine = cos(angles[i]), sine = sin(angles[i]);
        for (guint point = 0; point < shape->surface.points->len; point++) {
            double x[3], turned[3];
            float node[3];
            moving_shape_point(shape, point, x);
            vector_turn((double[3]){x[0] - centre[0], x[1] - centre[1], x[2] - centre[2]}, axis,
                        cosine, sine, turned);
            for (int k = 0; k < 3; k++) {
                const double cell = domain_to_cells(&shape->grid, k, centre[k] + turned[k]);
                node[k] = (float)(NODES_IN_CELL * CLAMP(cell, 0, shape->grid.cells[k] - 1) + 1);
            }
            if (distance_at(&shape->distances, node) > 0.5F)
                return false;
        }
    }
    return true;
}

double moving_shape_thin_share(const MovingShape *shape)
{
    double all = 0, thin = 0;
    for (guint i = 0; i < shape->surface.triangles->len; i++) {
        const double area = surface_triangle(&shape->surface, i, (double[3]){0}, (double[3]){0});
        all += area;
        thin += shape->swelling[i] > 0 ? area : 0;
    }
    return thin / all;
}
