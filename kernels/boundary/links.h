/* What comes back along each link of a site, for the population that leaves along it. */
#pragma once

#include "kernels/boundary/face_links.h"
#include "kernels/boundary/spinning_wall.h"

typedef struct {
    real leaving[POPULATIONS];
    real returning[LINKS]; /* indexed by the outgoing link, against which the population moves */
} LinkPopulations;

/* Whether bodies get link_curvature and share their leaks. A scheme that discards moments needs
 * both, and they suit only a boundary layer that the grid resolves. */
KERNEL_INLINE bool walls_are_resolved(const StepPhysics *physics)
{
    return STATE_DISCARDS && physics->smagorinsky == 0 && !physics->wall_model;
}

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

/* The population that an equilibrium of moments.h sends along a link whose velocity is `sign` c. It
 * is w rho times a factor 1 + 3 u (u + c) for each axis of c, and for an axial link also 1 - 3 u^2
 * by the rest of the velocity. */
KERNEL_INLINE real link_equilibrium(int link, const real c[3], real sign, real density_excess,
                                    const real u[3])
{
    real gain = 0, across = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const real factor = 3 * u[axis] * (u[axis] + sign * c[axis]);
        gain += c[axis] != 0 ? factor * (1 + gain) : 0;
        across += c[axis] != 0 || link >= XP_YP ? 0 : factor;
    }
    return REAL(link_weight(link)) *
           (density_excess + (1 + density_excess) * (gain - across * (1 + gain)));
}

/* Gives the post-collision populations of the cell at a link's far end; of the site for REST. */
KERNEL_INLINE void site_populations(const Site *site, int link, real f[POPULATIONS])
{
    real state[STATE_NUMBERS];
    site_state(site, link, state);
    state_populations(state, f);
}

/* Gives the population that comes back along each link in the mask `wanted`, by streaming or from a
 * resting wall half-way. Other links read the site itself, so that no load waits for a branch. */
KERNEL_INLINE void site_pull(const Site *site, unsigned wanted, LinkPopulations *links)
{
    const StepArgs *step = &site->args->step;
    const unsigned open = site_open_links(site) & wanted;
    const Word *cells[POPULATIONS];
    site_neighbours(site, open, cells);
    real state[STATE_NUMBERS], f[POPULATIONS];
    state_load(&step->quantiser, cells[REST], step->from.component_stride, state);
    state_populations(state, links->leaving);
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        state_load(&step->quantiser, cells[link], step->from.component_stride, state);
        state_populations(state, f);
        const real streamed = f[link_opposite(link)];
        links->returning[link] = open & 1U << link ? streamed : links->leaving[link];
    }
}

/* Adds what the box's moving faces give the populations of site_pull. */
KERNEL_INLINE void site_push(const Site *site, LinkPopulations *links)
{
    FOR_LINKS (link, site_links_through(site, site_moving_faces(site)) & ~site->cut_links)
        links->returning[link] += link_push(site, link, site_reflectors(site, link));
}

/* The fluid's velocity times c, for the link c, in the cell at the far end of the link `to`. */
KERNEL_INLINE real site_velocity_along(const Site *site, int to, int link)
{
    real c[3], velocity[3];
    link_vector(link, c);
    site_velocity(site, to, velocity);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] -= REAL(site->args->step.physics.acceleration[axis] / 2);
    return real_dot(c, velocity);
}

/* The velocity times c, for a diagonal link c, of the flow that enters behind the site. */
KERNEL_INLINE real site_inflow_along(const Site *site, int link, int face)
{
    const int lateral = link_lateral(link_opposite(link), face);
    double along = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        along += link_velocity(link, axis) * site_face_velocity(site, lateral, face, axis);
    return REAL(along);
}

/* What link_bounce_back lacks where the velocity is curved along a cut link. Linear interpolation
 * puts the zero of the cell's tangent on the wall, and as tau nears 1/2 the step spends more on
 * that mismatch than viscosity does. With e = 3 w c.u, the parabola through the wall, the site (e0)
 * and the cell behind (e1) adds
 *
 *   min(2q, 1) (q e1 / (1 + q) - e0) (1 - 8 (tau - 1/2) / 3)
 *
 * The last factor makes a flat wall half-way between cells exact in plane Poiseuille flow. The
 * velocities count from the wall's, whose c.u is `wall_speed`. */
KERNEL_INLINE real link_curvature(const Site *site, int link, real wall_speed)
{
    const StepPhysics *physics = &site->args->step.physics;
    const int back = link_opposite(link);
    const unsigned met = site_reflectors(site, back);
    if (met && (met & physics->wall_faces || met == link_faces(back)))
        return 0;
    const real behind = met ? site_inflow_along(site, link, first_face(met))
                            : site_velocity_along(site, back, link);
    const real q = site->fraction[link], share = REAL(1 - (physics->tau - 0.5) * 8 / 3);
    return REAL(3 * link_weight(link)) * (share > 0 ? share : 0) * (q < REAL(0.5) ? 2 * q : 1) *
           (q / (1 + q) * (behind - wall_speed) -
            (site_velocity_along(site, REST, link) - wall_speed));
}

/* What a wall whose c.u is `wall_speed` takes from a link's returning population: 6 w rho c.u,
 * times the weight that the link's interpolation gives the bounce. */
KERNEL_INLINE real link_spin_push(const Site *site, int link, real wall_speed, bool narrow)
{
    real own[MOMENTS];
    site_moments(site, REST, own);
    const real q = site->fraction[link];
    const real span = site->args->step.physics.magic == 0 ? real_larger(2 * q, 1)
                      : narrow                            ? 1
                                                          : REAL(0.5) + q;
    return REAL(6 * link_weight(link)) * (1 + own[M_RHO]) * wall_speed / span;
}

/* Corrects the populations of site_pull for moving faces and openings, and by interpolated
 * bounce-back on the links that meet a wall. Where a rule needs the link behind and a wall cuts
 * that link too, there is nothing to interpolate from, and the wall is taken to be half-way. */
KERNEL_INLINE void site_bounce(const Site *site, LinkPopulations *links)
{
    const StepPhysics *physics = &site->args->step.physics;
    real *leaving = links->leaving, *returning = links->returning;
    site_push(site, links);
    FOR_LINKS (link, site_opening_links(site)) {
        const OpeningCell *cell = site_opening(site);
        returning[link] = REAL(cell->base[link] +
                               cell->share[link] * site->args->openings[cell->opening].amplitude);
    }
    const unsigned walls = site_wall_links(site);
    FOR_LINKS (link, walls) {
        const int back = link_opposite(link);
        const real fraction = site->fraction[link];
        const bool narrow = walls & 1U << back;
        if (physics->magic == 0)
            returning[link] = link_bounce_back(
                fraction, leaving[link], narrow ? leaving[link] : returning[back], leaving[back]);
        else if (!narrow)
            returning[link] =
                link_bounce_central(fraction, leaving[link], returning[back], leaving[back]);
        const real wall_speed = site->poses ? link_wall_speed(site, link) : 0;
        if (wall_speed != 0)
            returning[link] -= link_spin_push(site, link, wall_speed, narrow);
        if (walls_are_resolved(physics) && !site_is_cut(site, back))
            returning[link] += link_curvature(site, link, wall_speed);
    }
}

/* Gives the populations that leave a site and that come back. */
KERNEL_INLINE void site_link_populations(const Site *site, LinkPopulations *links)
{
    site_pull(site, ALL_LINKS, links);
    site_bounce(site, links);
}
