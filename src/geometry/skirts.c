/* A height map and its skirt form a closed part, which at first holds the ground below the map.
 * Raising the skirt's base above the domain makes the part hold what is above the map instead. */
#include "mesh.h"

bool segment_crosses_ray(const double a[3], const double b[3], const double start[3], int axis)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const double *low = a[v] < b[v] ? a : b, *high = a[v] < b[v] ? b : a;
    return low[v] <= start[v] && start[v] < high[v] &&
           low[u] + (start[v] - low[v]) / (high[v] - low[v]) * (high[u] - low[u]) > start[u];
}

/* Whether a ray straight up from a point meets a triangle. */
static bool is_above(const Mesh *mesh, int index, const double point[3])
{
    const int *vertex = mesh_triangle(mesh, index)->vertex;
    const Vertex normal = mesh_normal(mesh, index);
    bool covers = false;
    double offset = 0;
    for (int k = 0; k < 3; k++) {
        covers ^= segment_crosses_ray(mesh_vertex(mesh, vertex[k]),
                                      mesh_vertex(mesh, vertex[(k + 1) % 3]), point, UP);
        offset += normal.x[k] * (mesh_vertex(mesh, vertex[0])[k] - point[k]);
    }
    return covers && offset * normal.x[UP] > 0;
}

int mesh_raise_skirts(Mesh *mesh, const double point[3])
{
    if (!mesh->skirts)
        return 0;
    g_autofree bool *holds_point = g_new0(bool, mesh->triangles->len); /* by Triangle.part */
    for (int i = 0; i < (int)mesh->triangles->len; i++)
        if (mesh_triangle(mesh, i)->part != SHEET)
            holds_point[mesh_triangle(mesh, i)->part] ^= is_above(mesh, i, point);
    int raised = 0;
    for (guint i = 0; i < mesh->skirts->len; i++) {
        const Skirt *skirt = &g_array_index(mesh->skirts, Skirt, i);
        if (!holds_point[skirt->part])
            continue;
        for (int vertex = skirt->first_vertex; vertex < skirt->end_vertex; vertex++)
            mesh_vertex(mesh, vertex)[UP] = skirt->raised_height;
        raised++;
    }
    return raised;
}
