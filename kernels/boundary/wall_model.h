/* The wall model, which lets the fluid slip along a wall and gives it the wall law's friction.
 *
 * Each link that meets a wall bounces back from a wall that moves with the fluid. The cell then
 * gets back the momentum that the link took along the wall, beyond what an equilibrium passes
 * there, and loses the friction on the link's share of the wall's area, -6 w c.n, instead. Across
 * the wall the links' momentum stands. docs/wall-model.md gives the equations and the reasons. */
#pragma once

#include "kernels/boundary/links.h"
#include "kernels/boundary/slip_flow.h"
#include "kernels/boundary/wall_flux.h"
#include "kernels/boundary/wall_leak.h"
#include "kernels/boundary/wall_sample.h"

/* The wall that one link meets. */
typedef struct {
    real normal[3], velocity[3];
    real fraction;  /* of the link, up to the wall */
    real slip[3];   /* at the link's start */
    real change[3]; /* of the slip along the wall, over the link's length */
} LinkWall;

/* Gives the velocity at the middle of a diagonal link, from the two cells that flank it. At a sharp
 * edge one of them is in the stream and one in the lee. */
KERNEL_INLINE void link_corner_velocity(const Site *site, int link, real velocity[3])
{
    real sum[3] = {0};
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (!link_velocity(link, axis))
            continue;
        const int side = face_link(link_face(link, axis));
        real flank[3];
        site_velocity(site, site_open_links(site) & 1U << side ? side : REST, flank);
        UNROLL
        for (int k = 0; k < 3; k++)
            sum[k] += flank[k];
    }
    UNROLL
    for (int k = 0; k < 3; k++)
        velocity[k] = sum[k] / 2;
}

/* Gives the wall of a body that cuts a link. Without the slip's change along that wall, the first
 * cells would lose a third of their total pressure on a nose with a radius of ten cells. */
KERNEL_INLINE LinkWall link_body_wall(const Site *site, const WallStencil *stencil,
                                      const SlipFlow *flow, int link)
{
    real c[3];
    link_vector(link, c);
    const float *own = site->args->stencils.normals[stencil->wall_cell].of[link];
    LinkWall wall = {{own[0], own[1], own[2]}, {0}, site->fraction[link], {0}, {0}};
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        wall.slip[axis] = flow->slip[axis];
        wall.change[axis] = real_dot(c, flow->gradient[axis]);
    }
    link_wall_velocity(site, link, wall.velocity);
    if (stencil->edge.link == GRAZES_EDGE)
        link_corner_velocity(site, link, wall.slip);
    return wall;
}

/* Gives the one wall of the box in the mask `met`. Its two links in a plane slip alike, which keeps
 * a cell's mass. */
KERNEL_INLINE LinkWall link_face_wall(const StepPhysics *physics, const SlipFlow *flow, int link,
                                      unsigned met)
{
    LinkWall wall = {{0}, {0}, REAL(0.5), {flow->slip[0], flow->slip[1], flow->slip[2]}, {0}};
    UNROLL
    for (int normal = 0; normal < 3; normal++) {
        if (!link_velocity(link, normal) || !(met & 3U << 2 * normal))
            continue;
        wall.normal[normal] = REAL(-link_velocity(link, normal));
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            wall.velocity[axis] = REAL(physics->wall_velocity[link_face(link, normal)][axis]);
    }
    return wall;
}

/* Gives the slip along a link's wall, at a fraction of the link. */
KERNEL_INLINE void link_slip(const LinkWall *wall, real fraction, real slip[3])
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        slip[axis] = wall->slip[axis] + fraction * wall->change[axis];
    remove_normal_part(wall->normal, slip);
}

/* What the wall model gives a cell besides its links' populations. */
typedef struct {
    real mass, momentum[3];
    real tau;       /* the eddy viscosity's part of the relaxation time */
    real mean_leak; /* the site's next; see site_mean_leak */
    /* The links' momentum across the nearest wall, beyond the equilibrium's, and what a density
     * excess of one would add to that. */
    real thrust, unit_thrust;
} WallSources;

/* Lets one link slip, and adds to `sources` what the cell gets for it. Returns the mass that the
 * link takes out of the fluid. Whatever of that mass the equilibrium does not carry takes the
 * slip's momentum with it, so that a leak changes no velocity. A wall of the box returns at once
 * what its slip moves. */
KERNEL_INLINE real link_model_wall(const WallSample *sample, const SlipFlow *flow,
                                   const LinkWall *wall, int link, bool is_cut,
                                   LinkPopulations *links, WallSources *sources)
{
    const real w = REAL(link_weight(link)), density = 1 + sample->density_excess;
    const real leaving = links->leaving[link], unslipped = leaving - links->returning[link];
    real c[3], slip[3];
    link_vector(link, c);
    link_slip(wall, wall->fraction, slip);
    const real carried =
        6 * w * density * (real_dot(c, slip) - (is_cut ? real_dot(c, wall->velocity) : 0));
    const real push = sample->share *
                      (is_cut ? carried / real_larger(2 * wall->fraction, 1) : carried - unslipped);
    links->returning[link] -= push;
    sources->mass += is_cut ? 0 : push;
    const real lost = unslipped + (is_cut ? push : 0);

    link_slip(wall, REAL(0.5), slip);
    const real out = link_equilibrium(link, c, 1, sample->density_excess, slip);
    const real back = link_equilibrium(link, c, -1, sample->density_excess, slip);
    const real exchange = leaving + links->returning[link] - (out + back);
    if (real_dot(wall->normal, sample->normal) > REAL(0.8)) {
        sources->thrust -= real_dot(c, wall->normal) * exchange;
        sources->unit_thrust -= real_dot(c, wall->normal) * 2 * w;
    }
    real tangent[3], relative[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        tangent[axis] = c[axis];
        relative[axis] = sample->velocity[axis] - wall->velocity[axis];
    }
    remove_normal_part(wall->normal, tangent);
    remove_normal_part(wall->normal, relative);
    const real friction = -6 * w * real_dot(c, wall->normal) * density * sample->friction *
                          REAL_SQRT(real_dot(relative, relative));
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        sources->momentum[axis] +=
            sample->share * (tangent[axis] * exchange - friction * relative[axis] -
                             (lost - (out - back)) * flow->slip[axis]);
    return lost;
}

/* The share of the wall model that is left in the lee of a sharp edge. A boundary layer cannot turn
 * round such an edge, but slipping fluid would. A stream that does not turn at all leaves the lee
 * by the edge's angle. The lee has no slip from 0.7 of that angle's sine, and all of it up to 0.4.
 */
KERNEL_INLINE real site_share_beside_edge(const Site *site, const WallStencil *stencil,
                                          const WallSample *sample)
{
    if (stencil->edge.link < 0)
        return 1;
    real stream[3];
    site_velocity(site, stencil->edge.link, stream);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        stream[axis] -= sample->wall_velocity[axis];
    const real away = real_dot(stream, sample->normal);
    if (away <= 0)
        return 1;
    const real share = (REAL(0.7) - away / (stencil->edge.sine *
                                            REAL_SQRT(real_dot(stream, stream) + REAL(1e-20)))) /
                       REAL(0.3);
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

/* Adds to `momentum` the stress that a wind's missing eddies would bring down. It
 * is at most the ground's friction along the wind, so it drives no flow in a wake. */
KERNEL_INLINE void add_wind_stress(const BoundaryArgs *args, const WallSample *sample,
                                   real momentum[3])
{
    const StepPhysics *physics = &args->step.physics;
    real wind[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        wind[axis] = REAL(args->factors.of[physics->wind_face]) * physics->wind_friction[axis];
    const real size = REAL_SQRT(real_dot(wind, wind));
    const real taken =
        sample->share * sample->friction * sample->speed * real_dot(sample->along, wind);
    if (!(taken > 0 && size > 0))
        return;
    const real supplied = taken < size * size * size ? taken / (size * size) : size;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        momentum[axis] += supplied * wind[axis];
}

/* Applies the wall model to those of a site's links that are in the mask `chosen`. The sources are
 * for those links alone, and what belongs to the whole site goes with its first cut link. A link
 * into the edge between two walls of the box is left as it is, since nothing slips along it. */
KERNEL_INLINE WallSources site_model_walls(const Site *site, const WallStencil *stencil,
                                           WallSample sample, unsigned chosen,
                                           LinkPopulations *links)
{
    const StepPhysics *physics = &site->args->step.physics;
    sample.share *= site_share_beside_edge(site, stencil, &sample);
    WallSources sources = {0, {0}, 0, 0, 0, 0};
    if (sample.share == 0 && !site->cut_links && !stencil_flux_links(site->args, stencil))
        return sources;
    const SlipFlow flow = slip_flow(site, sample.normal, stencil);
    real leak = 0;
    FOR_LINKS (link, chosen & ~site_opening_links(site) &
                         (site->cut_links | site_links_through(site, physics->wall_faces))) {
        const bool is_cut = site_is_cut(site, link);
        const unsigned met = site_meets(site, link, physics->wall_faces);
        if (!is_cut && met & (met - 1))
            continue;
        const LinkWall wall = is_cut ? link_body_wall(site, stencil, &flow, link)
                                     : link_face_wall(physics, &flow, link, met);
        const real lost = link_model_wall(&sample, &flow, &wall, link, is_cut, links, &sources);
        leak += is_cut ? lost : 0;
    }
    leak -= site_carried_mass(site, chosen & site_wall_links(site));
    sources.tau = sample.share * 3 * KARMAN * REAL_SQRT(sample.friction) * sample.speed *
                  stencil->mixing_length;
    if (stencil->takes_wind)
        add_wind_stress(site->args, &sample, sources.momentum);
    real returned = (1 - sample.share) * leak;
    if (site->cut_links & (0U - site->cut_links) & chosen) {
        returned += site_leak_potential(site, REST);
        sources.mean_leak = site_mean_leak(
            site, sample.share * leak - stencil_wall_outflow(site, stencil, ALL_LINKS));
    } else if (!site->cut_links && chosen & 1U << face_link(stencil->wall)) {
        returned -= stencil_wall_outflow(site, stencil, ALL_LINKS);
    }
    sources.mass += returned;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        sources.momentum[axis] += sample.share * returned * flow.slip[axis];
    return sources;
}
