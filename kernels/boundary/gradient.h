/* The velocity's derivatives, by differences that take walls where they are. */
#pragma once

#include "kernels/boundary/site.h"

/* The nearest known velocity along an axial link, less the site's own. */
typedef struct {
    double distance, rise[3];
} Sighting;

KERNEL_INLINE Sighting site_sighting(const Site *site, int face)
{
    const StepArgs *step = &site->args->step;
    const int link = face_link(face);
    const bool cut = site_is_cut(site, link), reflected = site_reflectors(site, link);
    Sighting sighting = {cut ? site->fraction[link] : reflected ? 0.5 : 1, {0}};
    real own[MOMENTS], other[MOMENTS];
    site_moments(site, REST, own);
    site_moments(site, link, other);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double lead = step->physics.acceleration[axis] / 2;
        const double seen = cut         ? lead
                            : reflected ? lead + face_velocity(site->args, face, site->cell, axis)
                                        : other[M_X + axis];
        sighting.rise[axis] = seen - own[M_X + axis];
    }
    return sighting;
}

/* gradient[a][b] = d u_a / d x_b, of the parabola through the site and a sighting on each side.
 * Very near a wall that would magnify small errors, so there it is the slope between the sightings.
 */
KERNEL_INLINE void site_gradient(const Site *site, double gradient[3][3])
{
    UNROLL
    for (int b = 0; b < 3; b++) {
        const Sighting low = site_sighting(site, 2 * b), high = site_sighting(site, 2 * b + 1);
        const double span = fmax(low.distance + high.distance, 0.5);
        const double skew =
            fmin(low.distance, high.distance) < 0.25 ? 1 : low.distance / high.distance;
        for (int a = 0; a < 3; a++)
            gradient[a][b] = (high.rise[a] * skew - low.rise[a] / skew) / span;
    }
}

/* Of the same parabolas. A wall counts as a quarter of a cell away at the least. */
KERNEL_INLINE void site_laplacian(const Site *site, double laplacian[3])
{
    laplacian[0] = laplacian[1] = laplacian[2] = 0;
    UNROLL
    for (int b = 0; b < 3; b++) {
        const Sighting low = site_sighting(site, 2 * b), high = site_sighting(site, 2 * b + 1);
        const double below = fmax(low.distance, 0.25), above = fmax(high.distance, 0.25);
        const double scale = 2 / (below * above * (below + above));
        for (int a = 0; a < 3; a++)
            laplacian[a] += scale * (high.rise[a] * below + low.rise[a] * above);
    }
}
