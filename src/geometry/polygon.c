/* Ear clipping, in the coordinate plane in which the polygon looks largest. */
#include "polygon.h"

#include <math.h>
#include <string.h>

/* Two axes, in the order in which the polygon runs anticlockwise. */
typedef struct {
    int u, v;
} CoordinatePlane;

/* Twice the signed area of a triangle; positive if it runs anticlockwise. */
static double turn(CoordinatePlane plane, const Vertex *a, const Vertex *b, const Vertex *c)
{
    const int u = plane.u, v = plane.v;
    return (b->x[u] - a->x[u]) * (c->x[v] - a->x[v]) - (b->x[v] - a->x[v]) * (c->x[u] - a->x[u]);
}

static CoordinatePlane choose_projection(const Vertex *corners, int count)
{
    CoordinatePlane best = {0, 1};
    double largest = 0;
    for (int u = 0; u < 3; u++) {
        const CoordinatePlane plane = {u, (u + 1) % 3};
        double area = 0;
        for (int i = 2; i < count; i++)
            area += turn(plane, corners, corners + i - 1, corners + i);
        if (fabs(area) > largest)
            best = area > 0 ? plane : (CoordinatePlane){plane.v, plane.u};
        largest = fmax(largest, fabs(area));
    }
    return best;
}

static bool is_convex(CoordinatePlane plane, const Vertex *corners, int count)
{
    for (int i = 0; i < count; i++)
        if (turn(plane, corners + i, corners + (i + 1) % count, corners + (i + 2) % count) < 0)
            return false;
    return true;
}

static bool coincide(const Vertex *a, const Vertex *b)
{
    return a->x[0] == b->x[0] && a->x[1] == b->x[1] && a->x[2] == b->x[2];
}

/* Whether the triangle at corner `tip` turns the polygon's way and holds no other corner. */
static bool is_ear(CoordinatePlane plane, const Vertex *corners, int count, int tip)
{
    const Vertex *a = corners + (tip + count - 1) % count, *b = corners + tip,
                 *c = corners + (tip + 1) % count;
    if (!(turn(plane, a, b, c) > 0))
        return coincide(a, b);
    for (const Vertex *p = corners; p < corners + count; p++)
        if (turn(plane, a, b, p) >= 0 && turn(plane, b, c, p) >= 0 && turn(plane, c, a, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    return true;
}

static void add_facet(const Vertex *a, const Vertex *b, const Vertex *c, Facets *facets)
{
    Facet *facet = &facets->all[facets->count++];
    memcpy(facet->corner[0], a->x, sizeof a->x);
    memcpy(facet->corner[1], b->x, sizeof b->x);
    memcpy(facet->corner[2], c->x, sizeof c->x);
}

/* Returns how many corners are left: three, unless the polygon crosses itself. */
static int clip_ears(CoordinatePlane plane, Vertex *corners, int count, Facets *facets)
{
    for (int tip = 0, misses = 0; count > 3 && misses < count; tip %= count) {
        if (!is_ear(plane, corners, count, tip)) {
            tip++;
            misses++;
            continue;
        }
        add_facet(corners + (tip + count - 1) % count, corners + tip, corners + (tip + 1) % count,
                  facets);
        count--;
        memmove(corners + tip, corners + tip + 1, (size_t)(count - tip) * sizeof *corners);
        misses = 0;
    }
    return count;
}

bool polygon_triangulate(Vertex *corners, int count, Facets *facets)
{
    const CoordinatePlane plane = choose_projection(corners, count);
    if (count > 3 && !is_convex(plane, corners, count)) {
        if (count > POLYGON_MAX_CONCAVE_CORNERS)
            return false;
        count = clip_ears(plane, corners, count, facets);
    }
    for (int i = 2; i < count; i++)
        add_facet(corners, corners + i - 1, corners + i, facets);
    return true;
}
