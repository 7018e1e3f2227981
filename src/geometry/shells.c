/* Which closed parts of an inverted mesh lie within others. Winding is not trusted, so the parts
 * are compared along the lattice lines of the three axes. */
#include "seams.h"
#include "shape.h"

#include <math.h>

/* A part with less than the first share of its volume outside the others is an obstacle. One with
 * less than the second may have been meant as one. */
static const double MAX_EXPOSED = 0.01, DOUBTFUL_EXPOSED = 0.2;

/* Sums over the spans of one part, in cells. */
typedef struct {
    double spans, length;
    double exposed;   /* the length outside the other part that covers most of each span */
    double clearance; /* how much longer the covering spans are; zero for a duplicate part */
} PartOverlap;

static double length_of(const LineSpan *span)
{
    return span->to - span->from;
}

static int compare_longest_first(const void *left, const void *right)
{
    const LineSpan *a = left, *b = right;
    if (a->line != b->line)
        return COMPARE(a->line, b->line);
    return length_of(a) != length_of(b) ? COMPARE(length_of(b), length_of(a))
                                        : COMPARE(a->part, b->part);
}

/* Adds one span to its part's sums. All spans of the same line lie from `first` to before `end`,
 * longest first. */
static void cover_span(const LineSpan *span, const LineSpan *first, const LineSpan *end,
                       PartOverlap *cover)
{
    const double length = length_of(span);
    double covered = 0, clearance = 0;
    for (const LineSpan *other = first;
         other < end && length_of(other) > length - SEAM_WIDTH && covered < length; other++) {
        const double shared = fmin(span->to, other->to) - fmax(span->from, other->from);
        if (other->part != span->part && other->part != SHEET && shared > covered) {
            covered = shared;
            clearance = length_of(other) - length;
        }
    }
    cover->spans++;
    cover->length += length;
    cover->exposed += covered > 0 ? fmax(length - covered - SEAM_WIDTH, 0) : length;
    cover->clearance += clearance;
}

static void cover_layer(const Mesh *mesh, const Lines *lines, GArray *spans, PartOverlap *covers)
{
    mesh_spans(mesh, lines, g_array_set_size(spans, 0));
    g_array_sort(spans, compare_longest_first);
    const LineSpan *all = (const LineSpan *)spans->data;
    for (guint begin = 0, end = 0; begin < spans->len; begin = end) {
        while (end < spans->len && all[end].line == all[begin].line)
            end++;
        for (guint i = begin; i < end; i++)
            if (all[i].part != SHEET)
                cover_span(all + i, all + begin, all + end, &covers[all[i].part]);
    }
}

/* The layers across an axis in which a shape is in the domain. */
static IndexRange layers_of(const Shape *shape, const Domain *domain, int axis)
{
    const int64_t first = (int64_t)ceil(shape->bounds.min[axis]);
    const int64_t last = (int64_t)floor(shape->bounds.max[axis]);
    return shape->period[axis] ? (IndexRange){first, last}
                               : (IndexRange){MAX(first, 0), MIN(last, domain->cells[axis] - 1)};
}

/* One more than the highest Triangle.part; zero unless there are several closed parts. */
static int part_numbers(const Mesh *mesh)
{
    int lowest = G_MAXINT, highest = SHEET;
    for (int i = 0; i < (int)mesh->triangles->len; i++) {
        const int part = mesh_triangle(mesh, i)->part;
        lowest = part == SHEET ? lowest : MIN(lowest, part);
        highest = MAX(highest, part);
    }
    return highest > lowest ? highest + 1 : 0;
}

static bool lies_within(const PartOverlap *cover, double max_exposed)
{
    return cover->exposed < max_exposed * cover->length &&
           cover->clearance > SEAM_WIDTH * cover->spans;
}

void shape_find_obstacles(Shape *shape, const Domain *domain, MeshFlaws *flaws)
{
    const int count = part_numbers(&shape->mesh);
    if (count == 0)
        return;
    g_autofree PartOverlap *covers = g_new0(PartOverlap, count);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(LineSpan));
    for (int along = 0; along < 3; along++) {
        const int across = (along + 1) % 3, normal = (along + 2) % 3;
        const IndexRange rows = layers_of(shape, domain, across);
        const IndexRange layers = layers_of(shape, domain, normal);
        for (int64_t layer = layers.first; layer <= layers.last; layer++)
            cover_layer(&shape->mesh,
                        &(Lines){along, across, normal, 0, layer, rows.first, rows.last}, spans,
                        covers);
    }
    for (int part = 0; part < count; part++) {
        const bool within = lies_within(&covers[part], MAX_EXPOSED);
        flaws->obstacles += within;
        flaws->buried_parts += !within && lies_within(&covers[part], DOUBTFUL_EXPOSED);
    }
    for (int i = 0; i < (int)shape->mesh.triangles->len; i++) {
        Triangle *triangle = mesh_triangle(&shape->mesh, i);
        triangle->in_obstacle =
            triangle->part != SHEET && lies_within(&covers[triangle->part], MAX_EXPOSED);
    }
}
