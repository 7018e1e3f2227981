/* Trilinear weights, changed for walls. A flat wall is fitted by a plane, which is exact for a
 * velocity that rises evenly from it. At an edge or in a gap, each weight ends where a wall cuts
 * its corner's links. */
#include "lbm3d/diagnostics/weights.h"
#include "lbm3d/base/vector.h"

#include <glib.h>
#include <stdbool.h>

static const double FLATNESS = 0.1; /* in cells */

/* The points x with normal . x = offset. It has no normal if there is no wall. */
typedef struct {
    double normal[3], offset;
} Plane;

/* The distance of a place from a plane, in cells; negative behind the plane. */
static double clearance(const Plane *plane, const double place[3])
{
    const double *n = plane->normal;
    return plane->offset - n[0] * place[0] - n[1] * place[1] - n[2] * place[2];
}

/* The clearance of the place at `share` of the link from a corner along a mask of axes. */
static double link_clearance(const Plane *plane, int corner, int axes, double share)
{
    double place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = fabs((corner >> axis & 1) - share * (axes >> axis & 1));
    return clearance(plane, place);
}

static double corner_clearance(const Plane *plane, int corner)
{
    return link_clearance(plane, corner, 0, 0);
}

/* One over the distance from a corner to its wall along an axis. Where that link is not cut, the
 * diagonals give the wall's tilt. */
static double slope_along(const StencilCuts *cuts, int corner, int axis)
{
    const double *own = cuts->inward[corner], *next = cuts->inward[corner ^ 1 << axis];
    double slope = own[1 << axis];
    if (slope > 0)
        return slope;
    for (int other = 1; other < 3; other++) {
        const int beside = 1 << (axis + other) % 3;
        const double straight = own[beside], diagonal = own[1 << axis | beside];
        const double next_diagonal = next[1 << axis | beside];
        if (straight > 0 && diagonal > 0)
            return diagonal - straight;
        if (straight > 0 && next_diagonal > 0)
            return (next_diagonal - straight) / (next_diagonal - 1 + 1e-9);
        slope = fmax(slope, diagonal / 2);
    }
    return slope;
}

/* The wall of the corner with the most cut links; of those behind another wall, if one is given. */
static Plane best_seen_wall(const StencilCuts *cuts, const Plane *behind)
{
    int best = 0, most = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        int links = 0;
        for (int axes = 1; axes < CORNERS; axes++)
            links += cuts->inward[corner][axes] > 0;
        if (links > most && (!behind || corner_clearance(behind, corner) < 0)) {
            best = corner;
            most = links;
        }
    }
    if (most == 0)
        return (Plane){.offset = -INFINITY};
    double slope[3];
    for (int axis = 0; axis < 3; axis++)
        slope[axis] = (best >> axis & 1 ? -1 : 1) * slope_along(cuts, best, axis);
    Plane plane = {.offset = 1 / vector_length(slope)};
    for (int axis = 0; axis < 3; axis++) {
        plane.normal[axis] = slope[axis] / vector_length(slope);
        plane.offset += plane.normal[axis] * (best >> axis & 1);
    }
    return plane;
}

/* Whether the fluid corners before the plane have their links cut where it lies, and only there. */
static bool fits(const StencilCuts *cuts, unsigned fluid, const Plane *plane)
{
    bool fitting = isfinite(plane->offset);
    for (int corner = 0; corner < CORNERS; corner++) {
        if (!(fluid >> corner & 1) || corner_clearance(plane, corner) <= 0)
            continue;
        for (int axes = 1; axes < CORNERS - 1; axes++) {
            const double nearness = cuts->inward[corner][axes];
            fitting &= nearness > 0
                           ? fabs(link_clearance(plane, corner, axes, 1 / nearness)) < FLATNESS
                           : link_clearance(plane, corner, axes, 1) > -FLATNESS;
        }
    }
    return fitting;
}

/* A corner's weight, which ends at its cuts if they are given. */
static double hat(const StencilCuts *cuts, int corner, const double place[3])
{
    double weight = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double distance = corner >> axis & 1 ? 1 - place[axis] : place[axis];
        const double nearness = cuts ? cuts->inward[corner][1 << axis] : 0;
        weight *= nearness > 0 ? fmax(1 - nearness * distance, 0) : 1 - distance;
    }
    return weight;
}

static void divide(double weights[CORNERS], double total)
{
    for (int corner = 0; corner < CORNERS; corner++)
        weights[corner] /= total;
}

static Weights weights_at_plane(const Plane *plane, unsigned fluid, const double place[3])
{
    Weights weights = {0};
    double total = 0, clearances = 0;
    for (int corner = 0; corner < CORNERS; corner++)
        if (fluid >> corner & 1 && corner_clearance(plane, corner) > 0) {
            total += weights.pressure[corner] = hat(NULL, corner, place);
            clearances += weights.pressure[corner] * corner_clearance(plane, corner);
            weights.velocity[corner] = weights.pressure[corner] * fmax(clearance(plane, place), 0);
        }
    divide(weights.pressure, total);
    divide(weights.velocity, fmax(clearances, total * clearance(plane, place) / 2));
    return weights;
}

/* The weights beside a wall that no plane fits. Behind all of the cuts, the pressure is that of the
 * nearest fluid. */
static Weights weights_at_edge(const StencilCuts *cuts, unsigned fluid, const double place[3])
{
    Weights weights = {0};
    double total = 0;
    for (int corner = 0; corner < CORNERS; corner++)
        if (fluid >> corner & 1) {
            weights.velocity[corner] = hat(cuts, corner, place);
            weights.pressure[corner] = weights.velocity[corner] + 1e-12 * hat(NULL, corner, place);
            total += weights.pressure[corner];
        }
    divide(weights.pressure, total);
    return weights;
}

Weights weights_at(const StencilCuts *cuts, unsigned fluid, const double place[3])
{
    const Plane front = best_seen_wall(cuts, NULL), back = best_seen_wall(cuts, &front);
    if (!isfinite(front.offset) && fluid == (1U << CORNERS) - 1)
        return weights_at_edge(cuts, fluid, place);
    /* Nothing is extrapolated beside a wall, and no corner's weight is exactly zero. */
    double within[3];
    for (int axis = 0; axis < 3; axis++)
        within[axis] = CLAMP(place[axis], 1e-12, 1 - 1e-12);
    const Plane *own = clearance(&back, within) > clearance(&front, within) ? &back : &front;
    return fits(cuts, fluid, own) ? weights_at_plane(own, fluid, within)
                                  : weights_at_edge(cuts, fluid, within);
}
