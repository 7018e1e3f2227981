/* The step in its plainest form: a cell gathers the population that comes back along each of its
 * links, and collides. This step redoes the cells that the bulk update cannot get right: those on
 * most velocity faces, on walls with a taper or the stress filter, and beside bodies. The tests
 * also compare the tuned steps with it. */
#pragma once

#include "kernels/boundary/links.h"
#include "kernels/boundary/wall_leak.h"

/* The relaxation time of a site, in steps. Fluid that leaves through a velocity face adjusts to the
 * face within a layer of thickness viscosity / speed. A layer thinner than a cell is unstable, so
 * the cells there get the viscosity that makes it one cell thick. */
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

/* The stress filter: replaces each stress in `state` by the mean of its new and last values. With
 * tau near 1/2, a mode of the stress changes sign at every step and hardly decays, and it grows
 * where the flow turns round a body or a wake meets a sliding wall. The filter damps that mode, and
 * changes neither the mass, the momentum nor any steady flow. */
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

/* Streams into one site with bounce-back, collides, stores the new state in step.to, and reports a
 * faulty one. */
KERNEL_INLINE void gather_site(const Site *site)
{
    const StepArgs *step = &site->args->step;
    LinkPopulations links;
    site_link_populations(site, &links);
    real f[POPULATIONS], state[STATE_NUMBERS], moments[MOMENTS], leak = 0;
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        f[link_opposite(link)] = links.returning[link];
        if (site_is_cut(site, link))
            leak += links.leaving[link] - links.returning[link];
    }
    const bool shares_leak = site->fraction && walls_are_resolved(&step->physics);
    const real potential = shares_leak ? site_share_leak(site, &leak) : 0;
    f[REST] = links.leaving[REST] + leak;
    const Collision collision = collision_from(&step->physics, site_tau(site));
    state_collide(&collision, f, state);
    if ((site->fraction && step->physics.filtered_bodies) ||
        site->faces & step->physics.filtered_faces)
        filter_stress(site, state);
    if (shares_leak)
        state[M_ZZ] = potential - (state[M_XX] + state[M_YY]);
    state_store_dithered(&step->quantiser, dither_seed(step->seed, site->cell),
                         (Word *)step->to + view_offset(&step->from, site->cell),
                         step->from.component_stride, state);
    state_moments(state, moments);
    if (state_is_faulty(&step->quantiser, moments) ||
        (shares_leak && state_overflows(&step->quantiser, state)))
        fault_report(step->fault, step->fault_base + (uint64_t)view_index(&step->from, site->cell));
}

/* Updates one cell of a launch over a range of cells, taking no notice of bodies. */
KERNEL_INLINE void gather_step_cell(const BoundaryArgs *args, Cell place)
{
    const Site site = site_at(args, range_cell(&args->step.part, place), NULL);
    if (!args->edges_only || !site_has_full_velocity(&site, args->face))
        gather_site(&site);
}

/* Updates one of the listed wall cells, with interpolated bounce-back on its cut links. */
KERNEL_INLINE void gather_wall_cell(const BoundaryArgs *args, Cell place)
{
    if (list_index(place) >= args->listed_count)
        return;
    const Site site = site_of_wall_cell(args, args->listed_cells[list_index(place)]);
    gather_site(&site);
}
