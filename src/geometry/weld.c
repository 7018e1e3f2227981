#include "mesh.h"

#include <math.h>

/* The side of a bin, in welding tolerances. Few corners are then so near to a side of their bin
 * that the next bin must be searched too. */
enum { BIN_WIDTH = 16 };

/* A hash table of the vertices so far, by the cubic bin that they lie in. Its chains hold one more
 * than a vertex's index, and end in zero. */
typedef struct {
    Mesh *mesh;
    double tolerance;
    int bits;
    int *head, *next;
} Welder;

static int64_t bin_of(const Welder *welder, double x)
{
    return (int64_t)floor(x / (BIN_WIDTH * welder->tolerance));
}

static int *chain_of(const Welder *welder, const int64_t bin[3])
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = ((hash ^ hash >> 32) + (uint64_t)bin[axis]) * 0x9E3779B97F4A7C15U;
    return &welder->head[hash >> (64 - welder->bits)];
}

/* A vertex of the bin that is near the point, or -1. */
static int find_in_bin(const Welder *welder, const int64_t bin[3], const double point[3])
{
    for (int entry = *chain_of(welder, bin); entry; entry = welder->next[entry - 1]) {
        const double *x = mesh_vertex(welder->mesh, entry - 1);
        if (fabs(x[0] - point[0]) <= welder->tolerance &&
            fabs(x[1] - point[1]) <= welder->tolerance &&
            fabs(x[2] - point[2]) <= welder->tolerance)
            return entry - 1;
    }
    return -1;
}

static int find_or_add(Welder *welder, const double point[3])
{
    int64_t low[3], high[3], bin[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = bin_of(welder, point[axis] - welder->tolerance);
        high[axis] = bin_of(welder, point[axis] + welder->tolerance);
    }
    /* Takes the earliest match, so that a repeated point gets the same vertex whatever came
     * between. */
    const int fresh = (int)welder->mesh->vertices->len;
    int found = fresh;
    for (bin[2] = low[2]; bin[2] <= high[2]; bin[2]++)
        for (bin[1] = low[1]; bin[1] <= high[1]; bin[1]++)
            for (bin[0] = low[0]; bin[0] <= high[0]; bin[0]++) {
                const int match = find_in_bin(welder, bin, point);
                found = match < 0 ? found : MIN(found, match);
            }
    if (found < fresh)
        return found;

    for (int axis = 0; axis < 3; axis++)
        bin[axis] = bin_of(welder, point[axis]);
    int *tail = chain_of(welder, bin);
    while (*tail)
        tail = &welder->next[*tail - 1];
    *tail = fresh + 1;
    g_array_append_vals(welder->mesh->vertices, point, 1);
    return fresh;
}

/* Returns a welder with room for `points` points, which become the vertices of `mesh`. */
static Welder welder_new(Mesh *mesh, size_t points, double tolerance)
{
    const int bits = (int)g_bit_storage(points / 3);
    mesh->vertices = g_array_new(FALSE, FALSE, sizeof(Vertex));
    return (Welder){mesh, tolerance, bits, g_new0(int, (size_t)1 << bits), g_new0(int, points)};
}

static void welder_clear(Welder *welder)
{
    g_free(welder->head);
    g_free(welder->next);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Welder, welder_clear)

static void add_unless_collapsed(GArray *triangles, Triangle triangle)
{
    const int *vertex = triangle.vertex;
    if (vertex[0] != vertex[1] && vertex[1] != vertex[2] && vertex[2] != vertex[0])
        g_array_append_val(triangles, triangle);
}

void mesh_weld(const Facet *facets, int count, double tolerance, Mesh *mesh)
{
    g_auto(Welder) welder = welder_new(mesh, 3 * (size_t)count, tolerance);
    mesh->triangles = g_array_sized_new(FALSE, FALSE, sizeof(Triangle), (guint)count);
    for (int i = 0; i < count; i++) {
        Triangle triangle = {0};
        for (int corner = 0; corner < 3; corner++)
            triangle.vertex[corner] = find_or_add(&welder, facets[i].corner[corner]);
        add_unless_collapsed(mesh->triangles, triangle);
    }
}

void mesh_weld_some(Mesh *mesh, const GArray *vertices, double tolerance)
{
    Mesh distinct = {0};
    g_auto(Welder) welder = welder_new(&distinct, vertices->len, tolerance);
    g_autofree int *first =
        g_new0(int, vertices->len); /* the mesh's index for each vertex of `distinct` */
    g_autofree int *shift = g_new0(int, mesh->vertices->len);
    for (guint i = 0; i < vertices->len; i++) {
        const int vertex = g_array_index(vertices, int, i), fresh = (int)distinct.vertices->len;
        const int found = find_or_add(&welder, mesh_vertex(mesh, vertex));
        first[fresh] = vertex;
        shift[vertex] = first[found] - vertex;
    }
    mesh_clear(&distinct);

    g_autoptr(GArray) before = mesh->triangles;
    mesh->triangles = g_array_sized_new(FALSE, FALSE, sizeof(Triangle), before->len);
    for (guint i = 0; i < before->len; i++) {
        Triangle triangle = g_array_index(before, Triangle, i);
        for (int corner = 0; corner < 3; corner++)
            triangle.vertex[corner] += shift[triangle.vertex[corner]];
        add_unless_collapsed(mesh->triangles, triangle);
    }
}
