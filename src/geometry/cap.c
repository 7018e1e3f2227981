#include "lbm3d/geometry/cap.h"
#include "cap_shape.h"

#include "lbm3d/base/vector.h"

#include <string.h>

/* In cells. A point this near to a facet lies on it. */
static const double NEAR = 0.02;

static Vertex facet_normal(const Facet *facet)
{
    return triangle_normal(facet->corner[0], facet->corner[1], facet->corner[2]);
}

Cap cap_new(GArray *facets, int body)
{
    Cap cap = {facets, .body = body, .hole = -1};
    const Facet *all = &g_array_index(facets, Facet, 0), *end = all + facets->len;
    Vertex largest = {{0}};
    for (const Facet *facet = all; facet < end; facet++)
        if (vector_length(facet_normal(facet).x) > vector_length(largest.x))
            largest = facet_normal(facet);
    double surface = 0;
    for (const Facet *facet = all; facet < end; facet++) {
        const Vertex normal = facet_normal(facet);
        const double size = vector_length(normal.x),
                     side = vector_dot(normal.x, largest.x) < 0 ? -0.5 : 0.5;
        surface += size;
        for (int axis = 0; axis < 3; axis++) {
            cap.normal[axis] += side * normal.x[axis];
            cap.center[axis] +=
                size * (facet->corner[0][axis] + facet->corner[1][axis] + facet->corner[2][axis]) /
                3;
        }
    }
    cap.area = vector_length(cap.normal);
    for (int axis = 0; axis < 3 && cap.area > 0; axis++) {
        cap.normal[axis] /= cap.area;
        cap.center[axis] /= surface;
    }
    for (const Facet *facet = all; facet < end; facet++)
        for (int corner = 0; corner < 3; corner++)
            cap.width = fmax(cap.width, 2 * vector_distance(facet->corner[corner], cap.center));
    return cap;
}

Cap cap_of_triangles(const Mesh *mesh, const GArray *triangles, int body)
{
    GArray *facets = g_array_new(FALSE, FALSE, sizeof(Facet));
    for (guint i = 0; i < triangles->len; i++) {
        const Facet facet = mesh_facet(mesh, g_array_index(triangles, int, i));
        g_array_append_val(facets, facet);
    }
    return cap_new(facets, body);
}

void cap_clear(Cap *cap)
{
    g_clear_pointer(&cap->facets, g_array_unref);
    g_clear_pointer(&cap->grid.kinds, g_free);
    g_clear_pointer(&cap->grid.speeds, g_free);
}

GArray *caps_new(void)
{
    GArray *caps = g_array_new(FALSE, FALSE, sizeof(Cap));
    g_array_set_clear_func(caps, (GDestroyNotify)cap_clear);
    return caps;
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
