#include "ends.h"
#include "edges.h"
#include "facets.h"
#include "sets.h"
#include "shape.h"

#include "lbm3d/base/vector.h"

/* Triangles whose normals have a smaller scalar product meet in a sharp edge, of over 30 degrees.
 */
static const double SMOOTH_ALIGNMENT = 0.866;

/* The least share of a flat piece's area that is seen along its normal. */
static const double FLATNESS = 0.97;

static const Hole *holes_of(const Body *body, guint *count)
{
    *count = body->flaws.holes ? body->flaws.holes->len : 0;
    return *count ? &g_array_index(body->flaws.holes, Hole, 0) : NULL;
}

void ends_add_rims(const Scene *scene, int body, GArray *caps)
{
    guint count = 0;
    const Hole *holes = holes_of(&scene->bodies[body], &count);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GArray) lid = g_array_new(FALSE, FALSE, sizeof(int));
        for (int index = holes[i].lid; index < holes[i].lid + holes[i].edges; index++)
            g_array_append_val(lid, index);
        Cap cap = cap_of_triangles(&scene->bodies[body].shape->mesh, lid, body);
        cap.hole = (int)i;
        g_array_append_val(caps, cap);
    }
}

/* The facets of a cylinder's end are those that have that end's centre for a corner. */
static void add_cylinder_ends(const Round *round, int body, GArray *caps)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Facet));
    facets_add_round(all, round, round->radius / 64);
    for (int end = 0; end < 2; end++) {
        GArray *facets = g_array_new(FALSE, FALSE, sizeof(Facet));
        for (guint i = 0; i < 3 * all->len; i++) {
            const Facet *facet = &g_array_index(all, Facet, i / 3);
            g_array_append_vals(
                facets, facet,
                vector_distance(facet->corner[i % 3], end ? round->to : round->from) == 0);
        }
        const Cap cap = cap_new(facets, body);
        g_array_append_val(caps, cap);
    }
}

static bool is_smooth(const Mesh *mesh, const Edge *one, const Edge *other)
{
    const double *low = mesh_vertex(mesh, one->low), *high = mesh_vertex(mesh, one->high);
    const Vertex a = triangle_normal(low, high, mesh_vertex(mesh, one->apex));
    const Vertex b = triangle_normal(high, low, mesh_vertex(mesh, other->apex));
    return vector_dot(a.x, b.x) > SMOOTH_ALIGNMENT * vector_length(a.x) * vector_length(b.x);
}

/* Returns the sets of the first `count` triangles that smooth edges join. */
static int *smooth_pieces(const Mesh *mesh, int count)
{
    g_autofree Edge *edges = sorted_edges(mesh);
    int *pieces = sets_new(count);
    for (const Edge *edge = edges; edge + 1 < edges + 3 * (size_t)mesh->triangles->len; edge++)
        if (same_edge(edge, edge + 1) && edge[1].triangle < count &&
            is_smooth(mesh, edge, edge + 1))
            sets_join(pieces, edge[0].triangle, edge[1].triangle);
    return pieces;
}

static int compare_pieces(const void *left, const void *right, void *pieces)
{
    return COMPARE(sets_find(pieces, *(const int *)left), sets_find(pieces, *(const int *)right));
}

static void add_if_flat(const Mesh *mesh, const GArray *triangles, int body, GArray *caps)
{
    double surface = 0;
    for (guint i = 0; i < triangles->len; i++)
        surface += vector_length(mesh_normal(mesh, g_array_index(triangles, int, i)).x) / 2;
    Cap cap = cap_of_triangles(mesh, triangles, body);
    if (cap.area > FLATNESS * surface && cap.area >= 1)
        g_array_append_val(caps, cap);
    else
        cap_clear(&cap);
}

/* The lids of a mesh's holes come after all of its own triangles. */
void ends_add_flat(const Scene *scene, int body, GArray *caps)
{
    const Shape *shape = scene->bodies[body].shape;
    if (scene->bodies[body].options->type == BODY_CYLINDER)
        add_cylinder_ends(&shape->round, body, caps);
    if (!shape->is_mesh)
        return;
    guint holes = 0;
    const Hole *first_hole = holes_of(&scene->bodies[body], &holes);
    const int count = holes ? first_hole->lid : (int)shape->mesh.triangles->len;
    g_autofree int *pieces = smooth_pieces(&shape->mesh, count), *order = sets_new(count);
    g_qsort_with_data(order, count, sizeof *order, compare_pieces, pieces);
    g_autoptr(GArray) triangles = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < count; i++) {
        g_array_append_val(triangles, order[i]);
        if (i + 1 < count && compare_pieces(order + i, order + i + 1, pieces) == 0)
            continue;
        add_if_flat(&shape->mesh, triangles, body, caps);
        g_array_set_size(triangles, 0);
    }
}
