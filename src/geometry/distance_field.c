/* Chooses the bricks of nodes near a shape's surface. Rays find the shape's thin parts, and the
 * nodes that lie inside it. */
#include "distance_field.h"
#include "enclosure.h"
#include "node_distances.h"

enum { THICKNESS_PROBES = 4, POINTS_AT_ONCE = 1 << 20 };

/* Gives the point number `index` of a search, in cells. */
typedef void PointSource(const MovingShape *shape, const void *context, int64_t index, double x[3]);

/* Returns for each of `count` points whether it is solid. The caller frees the array. */
static bool *find_solid(const Scene *scene, const MovingShape *shape, int64_t count,
                        PointSource *source, const void *context)
{
    bool *solid = g_new0(bool, count + 1);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(EnclosedPoint));
    for (int64_t first = 0; first < count; first += POINTS_AT_ONCE) {
        g_array_set_size(points, (guint)MIN(POINTS_AT_ONCE, count - first));
        EnclosedPoint *all = &g_array_index(points, EnclosedPoint, 0);
        for (guint i = 0; i < points->len; i++) {
            all[i].own = NO_PART;
            source(shape, context, first + i, all[i].x);
            for (int axis = 0; axis < 3; axis++)
                all[i].x[axis] = CLAMP(all[i].x[axis], 0, shape->grid.cells[axis] - 1);
        }
        enclosure_find(scene, points);
        for (guint i = 0; i < points->len; i++)
            solid[first + i] = !enclosure_is_fluid(scene, &all[i]);
    }
    return solid;
}

static double probe_depth(double probe)
{
    return (probe + 0.5) * MIN_SWEPT_THICKNESS / THICKNESS_PROBES;
}

static void probe_behind_triangle(const MovingShape *shape, G_GNUC_UNUSED const void *context,
                                  int64_t index, double x[3])
{
    double normal[3];
    surface_triangle(&shape->surface, (guint)(index / THICKNESS_PROBES), x, normal);
    for (int axis = 0; axis < 3; axis++)
        x[axis] -= probe_depth((double)(index % THICKNESS_PROBES)) * normal[axis];
}

static void find_swelling(const Scene *scene, MovingShape *shape)
{
    const guint count = shape->surface.triangles->len;
    g_autofree bool *solid =
        find_solid(scene, shape, (int64_t)count * THICKNESS_PROBES, probe_behind_triangle, NULL);
    shape->swelling = g_new(float, count + 1);
    for (guint i = 0; i < count; i++) {
        int within = 0;
        while (within < THICKNESS_PROBES && solid[(size_t)i * THICKNESS_PROBES + (size_t)within])
            within++;
        shape->swelling[i] = (float)((MIN_SWEPT_THICKNESS - probe_depth(within - 0.5)) / 2);
    }
}

static Box nodes_of_brick(const DistanceView *field, int brick)
{
    const Box all = box_whole(field->bricks);
    Box nodes = {.cells = {BRICK_SIDE, BRICK_SIDE, BRICK_SIDE}, {1, 1, 1}};
    box_cell(&all, brick, nodes.first);
    for (int axis = 0; axis < 3; axis++)
        nodes.first[axis] *= BRICK_GAPS;
    return nodes;
}

/* A brick that is stored, and the triangles near it. */
typedef struct {
    int brick;
    GArray *triangles;
} BrickDraft;

/* Numbers the bricks near the surface in `index`, and returns a BrickDraft for each. */
static GArray *draft_bricks(const MovingShape *shape, int *index)
{
    const Box all = box_whole(shape->distances.bricks);
    GArray *drafts = g_array_new(FALSE, FALSE, sizeof(BrickDraft));
    for (guint triangle = 0; triangle < shape->surface.triangles->len; triangle++) {
        Box near = node_distances_reach(shape, triangle);
        for (int axis = 0; axis < 3; axis++) {
            const int last = (near.first[axis] + near.cells[axis] - 1) / BRICK_GAPS;
            near.first[axis] = (near.first[axis] - 1) / BRICK_GAPS;
            near.cells[axis] = last - near.first[axis] + 1;
        }
        near = box_clip(&near, &all);
        for (int i = 0, at[3]; i < (int)box_volume(&near); i++) {
            box_cell(&near, i, at);
            const int brick = (int)box_index(&all, at);
            if (index[brick] < 0) {
                index[brick] = (int)drafts->len;
                g_array_append_vals(
                    drafts, &(BrickDraft){brick, g_array_new(FALSE, FALSE, sizeof(guint))}, 1);
            }
            g_array_append_val(g_array_index(drafts, BrickDraft, index[brick]).triangles, triangle);
        }
    }
    return drafts;
}

static void first_node_of_brick(const MovingShape *shape, G_GNUC_UNUSED const void *context,
                                int64_t index, double x[3])
{
    const Box nodes = nodes_of_brick(&shape->distances, (int)index);
    for (int axis = 0; axis < 3; axis++)
        x[axis] = node_position(nodes.first[axis]);
}

static void node_of_drafts(const MovingShape *shape, const void *drafts, int64_t index, double x[3])
{
    const Box nodes =
        nodes_of_brick(&shape->distances, ((const BrickDraft *)drafts)[index / BRICK_NODES].brick);
    int node[3];
    box_cell(&nodes, index % BRICK_NODES, node);
    for (int axis = 0; axis < 3; axis++)
        x[axis] = node_position(node[axis]);
}

void distance_field_build(const Scene *scene, MovingShape *shape)
{
    DistanceView *field = &shape->distances;
    for (int axis = 0; axis < 3; axis++)
        field->bricks[axis] = pieces(NODES_IN_CELL * shape->grid.cells[axis], BRICK_GAPS);
    const int bricks = field->bricks[0] * field->bricks[1] * field->bricks[2];
    find_swelling(scene, shape);
    g_autofree bool *inside = find_solid(scene, shape, bricks, first_node_of_brick, NULL);
    int *index = g_new(int, bricks);
    for (int i = 0; i < bricks; i++)
        index[i] = inside[i] ? BRICK_INSIDE : BRICK_OUTSIDE;
    g_autoptr(GArray) drafts = draft_bricks(shape, index);
    const size_t count = (size_t)drafts->len * BRICK_NODES;
    g_autofree bool *solid = find_solid(scene, shape, (int64_t)count, node_of_drafts, drafts->data);
    int8_t *nodes = g_malloc(count + 1);
    ThinNode *thin = moving_shape_thin_share(shape) > 0 ? g_new0(ThinNode, count) : NULL;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < drafts->len; i++) {
        BrickDraft *draft = &g_array_index(drafts, BrickDraft, i);
        const Box brick = nodes_of_brick(field, draft->brick);
        node_distances_fill(shape, &brick, draft->triangles, solid + i * BRICK_NODES,
                            nodes + i * BRICK_NODES, thin ? thin + i * BRICK_NODES : NULL);
        g_array_unref(draft->triangles);
    }
    field->index = index;
    field->nodes = nodes;
    field->thin = thin;
    shape->stored_bricks = (int)drafts->len;
}
