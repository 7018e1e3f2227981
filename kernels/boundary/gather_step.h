/* The step in its plainest form: a cell works out what comes back along each of its links. It
 * redoes the cells that a tuned step cannot get right, which are those on most velocity faces, on
 * calmed walls and beside bodies. The tests also hold the tuned steps against it. */
#pragma once

#include "kernels/boundary/links.h"

/* Fluid that leaves through a velocity face meets it within a layer of thickness viscosity / speed.
 * One thinner than a cell is unstable, so the cells there get the viscosity that fills them. */
KERNEL_INLINE double site_tau(const Site *site)
{
    const StepPhysics *physics = &site->args->step.physics;
    double tau = physics->tau;
    for (int face = 0; face < FACES; face++)
        if (site->faces & physics->velocity_faces & 1U << face)
            tau = fmax(tau, 0.5 + (face % 2 ? 3 : -3) *
                                      face_velocity(site->args, face, site->cell, face / 2));
    return tau;
}

/* With tau near 1/2, a part of the stress changes its sign at every step and hardly decays. Where
 * the flow turns round a body, or a wake meets a sliding wall, that part grows. Blending in the
 * last step's stress damps it, and changes neither the mass, the momentum nor any steady flow. */
KERNEL_INLINE void filter_stress(const Site *site, real state[STATE_NUMBERS])
{
    real last[MOMENTS], moments[MOMENTS];
    site_moments(site, REST, last);
    state_moments(state, moments);
    UNROLL
    for (int k = M_XX; k < MOMENTS; k++)
        moments[k] += (last[k] - moments[k]) / 2;
    state_amend(state, moments);
}

KERNEL_INLINE void gather_site(const Site *site)
{
    const StepArgs *step = &site->args->step;
    LinkPopulations links;
    site_link_populations(site, &links);
    real f[POPULATIONS], state[STATE_NUMBERS], moments[MOMENTS];
    f[REST] = links.leaving[REST];
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        f[link_opposite(link)] = links.returning[link];
        if (site_is_cut(site, link)) /* the mass that interpolation would lose stays at rest */
            f[REST] += links.leaving[link] - links.returning[link];
    }
    const Collision collision = collision_from(&step->physics, site_tau(site));
    state_collide(&collision, f, state);
    if ((site->fraction && step->physics.filtered_bodies) ||
        site->faces & step->physics.filtered_faces)
        filter_stress(site, state);
    state_store_dithered(&step->quantiser, dither_seed(step->seed, site->cell),
                         (Word *)step->to + view_offset(&step->from, site->cell),
                         step->from.component_stride, state);
    state_moments(state, moments);
    if (state_is_faulty(&step->quantiser, moments))
        fault_report(step->fault, step->fault_base + (uint64_t)view_index(&step->from, site->cell));
}

/* Takes no notice of bodies. */
KERNEL_INLINE void gather_step_cell(const BoundaryArgs *args, Cell place)
{
    const Site site = site_at(args, range_cell(&args->step.part, place), NULL);
    const unsigned reflectors = site.faces & physics_reflecting_faces(&args->step.physics);
    if (!args->edges_only || reflectors != 1U << args->face)
        gather_site(&site);
}

KERNEL_INLINE void gather_wall_cell(const BoundaryArgs *args, Cell place)
{
    if (list_index(place) >= args->listed_count)
        return;
    const Site site = site_of_wall_cell(args, args->listed_cells[list_index(place)]);
    gather_site(&site);
}
