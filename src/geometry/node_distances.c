/* Each triangle, of a cell's size or less, lowers the distances of the nodes near it. A thin part
 * is widened by a prism on each of its triangles. */
#include "node_distances.h"

#include "lbm3d/base/vector.h"

#include <float.h>

/* How steeply the distance rises beyond a prism's sides, so that a blade keeps its outline. */
static const double PRISM_SIDE_SLOPE = 8;

/* Depths within a prism count so much more, so that two cells across it both take most of its
 * speed. */
static const double PRISM_DEPTH_SLOPE = 1.5;

/* Prisms that meet at 30 degrees or more form a joint. Lesser angles are a curved part's facets. */
static const double JOINT_SINE = 0.5;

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

Box node_distances_reach(const MovingShape *shape, guint triangle)
{
    const NearTriangle face = triangle_of(shape, triangle);
    return nodes_near(&face);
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

/* A corner leaves no direction free, so it counts as a part of the true body. */
static ThinNode thin_node_of(const NodeDraft *node, double distance)
{
    const double widening = fmax(distance - node->prisms, 0) * vector_length(node->across[2]);
    ThinNode thin = {.distance = (int8_t)lround(DISTANCE_STEPS * (distance - widening))};
    for (int k = 0; k < 3 * THIN_DIRECTIONS; k++)
        thin.across[k / 3][k % 3] = (int8_t)lround(DIRECTION_STEPS * node->across[k / 3][k % 3]);
    return thin;
}

void node_distances_fill(const MovingShape *shape, const Box *brick, const GArray *triangles,
                         const bool *solid, int8_t *stored, ThinNode *thin)
{
    NodeDraft nodes[BRICK_NODES];
    for (int i = 0; i < BRICK_NODES; i++)
        nodes[i] = (NodeDraft){.surface = DISTANCE_REACH, .prisms = DISTANCE_REACH};
    for (guint i = 0; i < triangles->len; i++) {
        const NearTriangle face = triangle_of(shape, g_array_index(triangles, guint, i));
        visit_nodes(&face, brick, approach_node, nodes);
    }
    for (int found = 1; thin && found < 3; found++) {
        for (int i = 0; i < BRICK_NODES; i++)
            nodes[i].directions = found;
        for (guint i = 0; i < triangles->len; i++) {
            const NearTriangle face = triangle_of(shape, g_array_index(triangles, guint, i));
            if (face.swelling > 0)
                visit_nodes(&face, brick, join_at_node, nodes);
        }
    }
    for (int i = 0; i < BRICK_NODES; i++) {
        const double distance = solid[i] ? -nodes[i].surface : nodes[i].surface;
        stored[i] = (int8_t)lround(DISTANCE_STEPS * MIN(distance, nodes[i].prisms));
        if (thin)
            thin[i] = thin_node_of(&nodes[i], distance);
    }
}
