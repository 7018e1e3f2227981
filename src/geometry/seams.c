#include "seams.h"

#include <math.h>

/* Returns the ends of the open edges, each vertex once, as an array of int that the caller
 * frees. */
static GArray *rim_vertices(const Mesh *mesh, const GArray *open)
{
    GArray *rim = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *listed = g_new0(bool, mesh->vertices->len);
    for (guint i = 0; i < 2 * open->len; i++) {
        const int vertex = g_array_index(open, OpenEdge, i / 2).ends[i % 2];
        if (!listed[vertex])
            g_array_append_val(rim, vertex);
        listed[vertex] = true;
    }
    return rim;
}

void seams_weld(Mesh *mesh, const GArray *open)
{
    g_autoptr(GArray) rim = rim_vertices(mesh, open);
    mesh_weld_some(mesh, rim, SEAM_WIDTH);
}

/* A k-d tree of vertices. Its root is the middle one, and each half is a tree on the next axis. */
typedef struct {
    const Mesh *mesh;
    int *vertices;
    int count, axis;
} KdTree;

static KdTree tree_half(KdTree tree, bool upper)
{
    const int middle = tree.count / 2;
    return (KdTree){tree.mesh, tree.vertices + (upper ? middle + 1 : 0),
                    upper ? tree.count - middle - 1 : middle, (tree.axis + 1) % 3};
}

static int compare_on_axis(const void *left, const void *right, void *context)
{
    const KdTree *tree = context;
    return COMPARE(mesh_vertex(tree->mesh, *(const int *)left)[tree->axis],
                   mesh_vertex(tree->mesh, *(const int *)right)[tree->axis]);
}

static void tree_sort(KdTree tree)
{
    if (tree.count < 2)
        return;
    g_qsort_with_data(tree.vertices, tree.count, sizeof(int), compare_on_axis, &tree);
    tree_sort(tree_half(tree, false));
    tree_sort(tree_half(tree, true));
}

/* A vertex beside an edge, and the share of the edge that comes before it. */
typedef struct {
    int vertex;
    double along;
} Stitch;

/* Returns where a point projects onto the line from a (0) to b (1); NaN if the point is more than
 * SEAM_WIDTH from that line. */
static double share_along(const double a[3], const double b[3], const double point[3])
{
    double projection = 0, length = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        projection += (point[axis] - a[axis]) * (b[axis] - a[axis]);
        length += (b[axis] - a[axis]) * (b[axis] - a[axis]);
    }
    const double along = projection / length;
    for (int axis = 0; axis < 3; axis++)
        distance += pow(a[axis] + along * (b[axis] - a[axis]) - point[axis], 2);
    return distance <= SEAM_WIDTH * SEAM_WIDTH ? along : NAN;
}

static void find_stitches(KdTree tree, const int ends[2], GArray *stitches)
{
    if (tree.count == 0)
        return;
    const int root = tree.vertices[tree.count / 2], axis = tree.axis;
    const double *a = mesh_vertex(tree.mesh, ends[0]), *b = mesh_vertex(tree.mesh, ends[1]),
                 *point = mesh_vertex(tree.mesh, root);
    const Stitch stitch = {root, share_along(a, b, point)};
    if (stitch.along > 0 && stitch.along < 1 && root != ends[1])
        g_array_append_val(stitches, stitch);
    if (MIN(a[axis], b[axis]) - SEAM_WIDTH <= point[axis])
        find_stitches(tree_half(tree, false), ends, stitches);
    if (MAX(a[axis], b[axis]) + SEAM_WIDTH >= point[axis])
        find_stitches(tree_half(tree, true), ends, stitches);
}

static int compare_stitches(const void *left, const void *right)
{
    return COMPARE(((const Stitch *)left)->along, ((const Stitch *)right)->along);
}

/* A true seam needs about one sliver for each open edge. A tangle of loose triangles could take any
 * number, so stitching stops at this many for each open edge. */
enum { SLIVERS_PER_EDGE = 4 };

void seams_stitch(Mesh *mesh, const GArray *open)
{
    g_autoptr(GArray) rim = rim_vertices(mesh, open);
    g_autoptr(GArray) stitches = g_array_new(FALSE, FALSE, sizeof(Stitch));
    const KdTree tree = {mesh, (int *)rim->data, (int)rim->len, 0};
    const guint most = mesh->triangles->len + SLIVERS_PER_EDGE * open->len;
    tree_sort(tree);
    for (guint i = 0; i < open->len && mesh->triangles->len < most; i++) {
        const int *ends = g_array_index(open, OpenEdge, i).ends;
        find_stitches(tree, ends, g_array_set_size(stitches, 0));
        g_array_sort(stitches, compare_stitches);
        Triangle sliver = {.vertex = {ends[0], ends[0], ends[1]}};
        for (guint k = 0; k < stitches->len; k++) {
            sliver.vertex[0] = sliver.vertex[1];
            sliver.vertex[1] = g_array_index(stitches, Stitch, k).vertex;
            g_array_append_val(mesh->triangles, sliver);
        }
    }
}
