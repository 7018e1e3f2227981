/* Each triangle, of a cell's size or less, lowers the distances of the nodes near it. Rays then
 * find which nodes lie inside. A thin part is widened by a prism on each of its triangles. */
#include "distance_field.h"
#include "enclosure.h"

#include "lbm3d/base/vector.h"

#include <float.h>

enum { THICKNESS_PROBES = 4, POINTS_AT_ONCE = 1 << 20 };

/* How steeply the distance rises beyond a prism's sides, so that a blade keeps its outline. */
static const double PRISM_SIDE_SLOPE = 8;

/* Depths within a prism count so much more, so that two cells across it both take most of its
 * speed. */
static const double PRISM_DEPTH_SLOPE = 1.5;

/* Prisms that meet at 30 degrees or more form a joint. Lesser angles are a curved part's facets. */
static const double JOINT_SINE = 0.5;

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

/* A triangle, ready for distances. */
typedef struct {
    const double *corners[3];
    double centroid[3], normal[3], radius, swelling;
} NearTriangle;

static NearTriangle triangle_of(const MovingShape *shape, guint index)
{
    NearTriangle face = {.swelling = shape->swelling[index]};
    surface_triangle(&shape->surface, index, face.centroid, face.normal);
    for (size_t k = 0; k < 3; k++) {
        const int point = g_array_index(shape->surface.triangles, int, 3 * (size_t)index + k);
        face.corners[k] = &g_array_index(shape->surface.points, double, 3 * (size_t)point);
        face.radius = fmax(face.radius, vector_distance(face.corners[k], face.centroid));
    }
    return face;
}

/* The distance from a triangle of a point that lies `height` above its plane, within that plane. */
static double lateral_distance(const NearTriangle *face, const double x[3], double height)
{
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double *from = face->corners[k], *to = face->corners[(k + 1) % 3];
        double edge[3], offset[3], turn[3];
        for (int axis = 0; axis < 3; axis++) {
            edge[axis] = to[axis] - from[axis];
            offset[axis] = x[axis] - height * face->normal[axis] - from[axis];
        }
        vector_cross(edge, offset, turn);
        if (vector_dot(turn, face->normal) >= 0)
            continue;
        const double along = CLAMP(vector_dot(offset, edge) / vector_dot(edge, edge), 0, 1);
        for (int axis = 0; axis < 3; axis++)
            offset[axis] -= along * edge[axis];
        least = MIN(least, vector_dot(offset, offset));
    }
    return isinf(least) ? 0 : sqrt(least);
}

static double node_position(int node)
{
    return (node - 1.0) / NODES_IN_CELL;
}

/* The nodes that a triangle may bring within reach. */
static Box nodes_near(const NearTriangle *face)
{
    Box nodes = {.stride = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++) {
        const double reach =
            face->radius + DISTANCE_REACH + face->swelling * fabs(face->normal[axis]);
        nodes.first[axis] = (int)ceil((face->centroid[axis] - reach) * NODES_IN_CELL + 1);
        nodes.cells[axis] =
            (int)floor((face->centroid[axis] + reach) * NODES_IN_CELL + 2) - nodes.first[axis];
    }
    return nodes;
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

/* The signed distance from a triangle's prism, by those across its plane and within it. */
static double prism_distance(const NearTriangle *face, double height, double lateral)
{
    const double half = MIN_SWEPT_THICKNESS / 2;
    const double outside =
        fmax(fabs(height - face->swelling + half), PRISM_SIDE_SLOPE * lateral) - half;
    return MIN(outside, PRISM_DEPTH_SLOPE * outside);
}

/* A node's unsigned distance from the surface, and its signed one from the prisms. The directions
 * are as in a ThinNode, with a third where parts meet in a corner. */
typedef struct {
    double surface, prisms, across[3][3];
    int directions; /* that have been found */
} NodeDraft;

/* Lets a triangle act on the node at x. */
typedef void NodeVisit(const NearTriangle *face, const double x[3], NodeDraft *node);

static void approach_node(const NearTriangle *face, const double x[3], NodeDraft *node)
{
    const double offset[3] = {x[0] - face->centroid[0], x[1] - face->centroid[1],
                              x[2] - face->centroid[2]};
    const double squared = vector_dot(offset, offset), height = vector_dot(offset, face->normal);
    const double nearer = node->surface + face->radius, beside = face->radius + 0.5;
    if (squared >= nearer * nearer &&
        (face->swelling == 0 || squared - height * height >= beside * beside))
        return;
    const double lateral = lateral_distance(face, x, height);
    node->surface = MIN(node->surface, sqrt(lateral * lateral + height * height));
    if (face->swelling > 0 && prism_distance(face, height, lateral) < node->prisms) {
        node->prisms = prism_distance(face, height, lateral);
        memcpy(node->across[0], face->normal, sizeof face->normal);
    }
}

/* Where prisms meet at an angle, the flow must cross none of them. The next direction is what the
 * others lack of a prism's normal, scaled by the node's depth in that prism. */
static void join_at_node(const NearTriangle *face, const double x[3], NodeDraft *node)
{
    if (node->prisms >= 0)
        return;
    double rest[3] = {face->normal[0], face->normal[1], face->normal[2]};
    for (int k = 0; k < node->directions; k++) {
        const double *known = node->across[k];
        const double share = vector_dot(rest, known) / fmax(vector_dot(known, known), DBL_MIN);
        for (int axis = 0; axis < 3; axis++)
            rest[axis] -= share * known[axis];
    }
    double *next = node->across[node->directions];
    const double sine = vector_length(rest), joint = MIN(sine / JOINT_SINE, 1);
    if (joint * joint <= vector_length(next) + 1.0 / DIRECTION_STEPS)
        return;
    const double height = vector_height(x, face->centroid, face->normal);
    const double depth = -prism_distance(face, height, lateral_distance(face, x, height));
    const double size = joint * joint * CLAMP(depth, 0, 1) / MIN(-node->prisms, 1);
    const bool is_longer = size > vector_length(next);
    for (int axis = 0; is_longer && axis < 3; axis++)
        next[axis] = size * rest[axis] / sine;
}

static void visit_nodes(const NearTriangle *face, const Box *brick, NodeVisit *visit,
                        NodeDraft drafts[BRICK_NODES])
{
    const Box reached = nodes_near(face), nodes = box_clip(&reached, brick);
    for (int z = nodes.first[2]; z < nodes.first[2] + nodes.cells[2]; z++)
        for (int y = nodes.first[1]; y < nodes.first[1] + nodes.cells[1]; y++) {
            const int64_t row = box_index(brick, (int[3]){nodes.first[0], y, z});
            for (int x = 0; x < nodes.cells[0]; x++)
                visit(face,
                      (double[3]){node_position(nodes.first[0] + x), node_position(y),
                                  node_position(z)},
                      &drafts[row + x]);
        }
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
        const NearTriangle face = triangle_of(shape, triangle);
        Box near = nodes_near(&face);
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

/* A corner leaves no direction free, so it counts as a part of the true body. */
static ThinNode thin_node_of(const NodeDraft *node, double distance)
{
    const double widening = fmax(distance - node->prisms, 0) * vector_length(node->across[2]);
    ThinNode thin = {.distance = (int8_t)lround(DISTANCE_STEPS * (distance - widening))};
    for (int k = 0; k < 3 * THIN_DIRECTIONS; k++)
        thin.across[k / 3][k % 3] = (int8_t)lround(DIRECTION_STEPS * node->across[k / 3][k % 3]);
    return thin;
}

/* `thin` is NULL for a shape without thin parts. */
static void fill_brick(const MovingShape *shape, const BrickDraft *draft, const bool *solid,
                       int8_t *stored, ThinNode *thin)
{
    const Box brick = nodes_of_brick(&shape->distances, draft->brick);
    NodeDraft nodes[BRICK_NODES];
    for (int i = 0; i < BRICK_NODES; i++)
        nodes[i] = (NodeDraft){.surface = DISTANCE_REACH, .prisms = DISTANCE_REACH};
    for (guint i = 0; i < draft->triangles->len; i++) {
        const NearTriangle face = triangle_of(shape, g_array_index(draft->triangles, guint, i));
        visit_nodes(&face, &brick, approach_node, nodes);
    }
    for (int found = 1; thin && found < 3; found++) {
        for (int i = 0; i < BRICK_NODES; i++)
            nodes[i].directions = found;
        for (guint i = 0; i < draft->triangles->len; i++) {
            const NearTriangle face = triangle_of(shape, g_array_index(draft->triangles, guint, i));
            if (face.swelling > 0)
                visit_nodes(&face, &brick, join_at_node, nodes);
        }
    }
    for (int i = 0; i < BRICK_NODES; i++) {
        const double distance = solid[i] ? -nodes[i].surface : nodes[i].surface;
        stored[i] = (int8_t)lround(DISTANCE_STEPS * MIN(distance, nodes[i].prisms));
        if (thin)
            thin[i] = thin_node_of(&nodes[i], distance);
    }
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
        fill_brick(shape, draft, solid + i * BRICK_NODES, nodes + i * BRICK_NODES,
                   thin ? thin + i * BRICK_NODES : NULL);
        g_array_unref(draft->triangles);
    }
    field->index = index;
    field->nodes = nodes;
    field->thin = thin;
    shape->stored_bricks = (int)drafts->len;
}
