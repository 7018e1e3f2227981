/* What comes back along each link of a site, for the population that leaves along it. */
#pragma once

#include "kernels/boundary/site.h"
#include "kernels/lbm/walls.h"

typedef struct {
    real leaving[POPULATIONS];
    real returning[LINKS]; /* indexed by the outgoing link, against which the population moves */
} LinkPopulations;

/* Linear interpolated bounce-back (Bouzidi, Firdaouss and Lallemand 2001). The wall cuts the link
 * at `fraction` of its length. `following` arrives behind `leaving`, and `opposite` leaves the
 * other way. */
KERNEL_INLINE real link_bounce_back(real fraction, real leaving, real following, real opposite)
{
    if (fraction < REAL(0.5))
        return following + 2 * fraction * (leaving - following);
    return opposite + (leaving - opposite) / (2 * fraction);
}

/* Central linear interpolation (Ginzburg, Verhaeghe and d'Humieres 2008), with the same arguments.
 * With it TRT's walls stay in place whatever the viscosity. */
KERNEL_INLINE real link_bounce_central(real fraction, real leaving, real following, real opposite)
{
    return leaving + (1 - 2 * fraction) / (1 + 2 * fraction) * (following - opposite);
}

/* Whether a fluid cell lies at the far end of an axial link. */
KERNEL_INLINE bool site_sees_fluid(const Site *site, int link)
{
    const StepPhysics *physics = &site->args->step.physics;
    return !site_is_cut(site, link) &&
           !site_meets(site, link,
                       physics_reflecting_faces(physics) | physics_ghost_faces(physics));
}

/* A face's velocity where a link meets it, half-way to the next cell along the face. The normal
 * part follows one slope for both of a cell's links, so the cell's flux is exactly its own
 * velocity. The others are the mean of two cells, so their fluxes cancel between them. */
KERNEL_INLINE double link_face_velocity(const Site *site, int link, int face, int component)
{
    Cell ahead = site->cell, behind = site->cell;
    int span = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int step = axis == face / 2 ? 0 : link_velocity(link, axis);
        if (step && site_sees_fluid(site, link_along(link, axis))) {
            ahead.at[axis] += step;
            span++;
        }
        if (step && component == face / 2 &&
            site_sees_fluid(site, link_opposite(link_along(link, axis)))) {
            behind.at[axis] -= step;
            span++;
        }
    }
    const double rise = face_velocity(site->args, face, ahead, component) -
                        face_velocity(site->args, face, behind, component);
    return face_velocity(site->args, face, site->cell, component) + rise * (span == 2 ? 0.25 : 0.5);
}

/* What the moving faces in the mask `met` add to the population that they bounce back. At an edge
 * each gives only its normal velocity: two walls rest there, and an inlet keeps its flow. */
KERNEL_RARE real link_push(const Site *site, int link, unsigned met)
{
    const int first = first_face(met);
    double velocity[3] = {0};
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (link_velocity(link, axis))
            velocity[axis] = link_face_velocity(
                site, link, met == 1U << first ? first : link_face(link, axis), axis);
    return link_wall_push(link, velocity);
}

/* Gives the post-collision populations of the cell at a link's far end; of the site for REST. */
KERNEL_INLINE void site_populations(const Site *site, int link, real f[POPULATIONS])
{
    real state[STATE_NUMBERS];
    site_state(site, link, state);
    state_populations(state, f);
}

/* The population that comes back along a link, by streaming or by half-way bounce-back. */
KERNEL_INLINE real link_returning(const Site *site, int link, real leaving)
{
    if (site_is_cut(site, link))
        return leaving;
    const unsigned met = site_reflectors(site, link);
    if (met)
        return leaving + link_push(site, link, met);
    real f[POPULATIONS];
    site_populations(site, link, f);
    return f[link_opposite(link)];
}

/* Gives the populations that leave a site and that come back, with interpolated bounce-back on the
 * cut links. Where a rule needs the link behind and a body cuts that link too, there is nothing to
 * interpolate from, and the wall is taken to be half-way. */
KERNEL_INLINE void site_link_populations(const Site *site, LinkPopulations *links)
{
    real *leaving = links->leaving, *returning = links->returning;
    site_populations(site, REST, leaving);
    UNROLL
    for (int link = 0; link < LINKS; link++)
        returning[link] = link_returning(site, link, leaving[link]);
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        const int back = link_opposite(link);
        if (!site_is_cut(site, link))
            continue;
        const real fraction = site->fraction[link];
        const bool narrow = site_is_cut(site, back);
        if (site->args->step.physics.magic == 0)
            returning[link] = link_bounce_back(
                fraction, leaving[link], narrow ? leaving[link] : returning[back], leaving[back]);
        else if (!narrow)
            returning[link] =
                link_bounce_central(fraction, leaving[link], returning[back], leaving[back]);
    }
}
