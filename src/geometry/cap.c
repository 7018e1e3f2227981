#include "lbm3d/geometry/cap.h"
#include "mesh.h"

#include "lbm3d/base/vector.h"

/* In cells. A point this near to a facet lies on it. */
static const double NEAR = 0.02;

void cap_clear(Cap *cap)
{
    g_clear_pointer(&cap->facets, g_array_unref);
    g_clear_pointer(&cap->grid.kinds, g_free);
    g_clear_pointer(&cap->grid.speeds, g_free);
}

static bool facet_holds(const Facet *facet, const double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const double a = facet->corner[0][axis], b = facet->corner[1][axis],
                     c = facet->corner[2][axis];
        if (point[axis] < MIN(MIN(a, b), c) - NEAR || point[axis] > MAX(MAX(a, b), c) + NEAR)
            return false;
    }
    const Vertex normal = facet_normal(facet);
    const double size = vector_length(normal.x);
    bool holds = fabs(vector_height(point, facet->corner[0], normal.x)) < NEAR * size;
    for (int corner = 0; corner < 3 && holds; corner++) {
        const double *from = facet->corner[corner], *to = facet->corner[(corner + 1) % 3];
        holds = vector_dot(triangle_normal(from, to, point).x, normal.x) >
                -NEAR * size * vector_distance(from, to);
    }
    return holds;
}

bool cap_holds(const Cap *cap, const double point[3])
{
    if (vector_distance(point, cap->center) > cap->width / 2 + NEAR)
        return false;
    for (guint i = 0; i < cap->facets->len; i++)
        if (facet_holds(&g_array_index(cap->facets, Facet, i), point))
            return true;
    return false;
}

void cap_node_position(const Cap *cap, int node, double position[3])
{
    const CapGrid *grid = &cap->grid;
    const int column = node % grid->size[0], row = node / grid->size[0];
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            grid->corner[axis] + column * grid->axes[0][axis] + row * grid->axes[1][axis];
}
