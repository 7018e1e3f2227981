/* The step in its plainest form: a cell gathers the population that comes back along each of its
 * links, and collides. This step redoes the cells that the bulk update cannot get right: those on
 * most velocity faces, at the ends of sliding walls, on modelled walls and beside bodies. The tests
 * also compare the tuned steps with it. */
#pragma once

#include "kernels/boundary/links.h"
#include "kernels/boundary/suction.h"
#include "kernels/boundary/wall_leak.h"
#include "kernels/boundary/wall_model.h"

/* What a site collides. */
typedef struct {
    real f[POPULATIONS];
    double tau;
    bool filtered;      /* the site has the stress filter */
    bool has_potential; /* the site stores `potential`; see wall_leak.h */
    real potential;
} Arrivals;

/* Turns the populations of site_pull into a site's arrivals, with bounce-back. */
KERNEL_INLINE void site_arrive(const Site *site, LinkPopulations *links, Arrivals *arrivals)
{
    const StepPhysics *physics = &site->args->step.physics;
    site_bounce(site, links);
    real leak = 0;
    const unsigned walls = site_wall_links(site);
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        arrivals->f[link_opposite(link)] = links->returning[link];
        if (walls & 1U << link)
            leak += links->leaving[link] - links->returning[link];
    }
    leak -= site_carried_mass(site, walls);
    arrivals->has_potential = site->fraction && walls_are_resolved(physics);
    arrivals->potential = arrivals->has_potential ? site_share_leak(site, &leak) : 0;
    arrivals->f[REST] = links->leaving[REST] + leak;
    arrivals->tau = site_stabilise_suction(site, links->leaving, arrivals->f);
    arrivals->filtered =
        (site->fraction && physics->filtered_bodies) || site->faces & physics->filtered_faces;
}

/* The same with the wall model. */
KERNEL_INLINE void site_arrive_modelled(const Site *site, const WallStencil *stencil,
                                        const WallSample *sample, LinkPopulations *links,
                                        Arrivals *arrivals)
{
    site_bounce(site, links);
    const WallSources sources = site_model_walls(site, stencil, *sample, ~0U, links);
    UNROLL
    for (int link = 0; link < LINKS; link++)
        arrivals->f[link_opposite(link)] =
            links->returning[link] - (link < XP_YP ? link_dot(link, sources.momentum) / 2 : 0);
    arrivals->f[REST] = links->leaving[REST] + sources.mass;
    arrivals->tau = site_stabilise_suction(site, links->leaving, arrivals->f) + sources.tau;
    arrivals->filtered = true;
    arrivals->has_potential = site->fraction != NULL;
    arrivals->potential = sources.mean_leak;
}

/* The stress filter: replaces each stress in `state` by the mean of its new and last values. With
 * tau near 1/2, a mode of the stress changes sign at every step and hardly decays, and it grows
 * where the flow turns round a body or a wake meets a sliding wall. The filter damps that mode, and
 * changes neither the mass, the momentum nor any steady flow. */
KERNEL_INLINE void filter_stress(const real last[MOMENTS], real state[STATE_NUMBERS])
{
    real moments[MOMENTS];
    state_moments(state, moments);
    UNROLL
    for (int k = M_XX; k < MOMENTS; k++)
        moments[k] += (last[k] - moments[k]) / 2;
    state_amend(state, moments);
}

/* Puts a potential into a collided state if it is to have one, and returns whether the state is
 * faulty. */
KERNEL_INLINE bool state_finish(const Quantiser *quantiser, bool has_potential, real potential,
                                real state[STATE_NUMBERS])
{
    state[M_ZZ] = has_potential ? potential - (state[M_XX] + state[M_YY]) : state[M_ZZ];
    real moments[MOMENTS];
    state_moments(state, moments);
    const int overflows = has_potential & state_overflows(quantiser, state);
    return overflows | state_is_faulty(quantiser, moments);
}

/* Reports that a site's new state is faulty. */
KERNEL_INLINE void site_report_fault(const Site *site)
{
    const StepArgs *step = &site->args->step;
    fault_report(step->fault, step->fault_base + (uint64_t)view_index(&step->from, site->cell));
}

/* Where a site's new state is stored. */
KERNEL_INLINE Word *site_target(const Site *site)
{
    const StepArgs *step = &site->args->step;
    return (Word *)step->to + view_locate(&step->from, site->place);
}

/* Collides a site's arrivals, and stores the new state in step.to. */
KERNEL_INLINE void site_collide(const Site *site, const Arrivals *arrivals)
{
    const StepArgs *step = &site->args->step;
    real state[STATE_NUMBERS];
    const Collision collision = collision_from(&step->physics, arrivals->tau);
    state_collide(&collision, arrivals->f, state);
    if (arrivals->filtered) {
        real last[MOMENTS];
        site_moments(site, REST, last);
        filter_stress(last, state);
    }
    const bool faulty =
        state_finish(&step->quantiser, arrivals->has_potential, arrivals->potential, state);
    state_store_dithered(&step->quantiser, dither_seed(step->seed, site->cell), site_target(site),
                         step->from.component_stride, state);
    if (faulty)
        site_report_fault(site);
}

/* Gives the stress filter to a site that the bulk update has otherwise got right. */
KERNEL_INLINE void site_filter(const Site *site)
{
    const StepArgs *step = &site->args->step;
    Word *stored = site_target(site);
    if (cell_is_solid(stored))
        return;
    real state[STATE_NUMBERS], last[MOMENTS];
    site_moments(site, REST, last);
    state_load(&step->quantiser, stored, step->from.component_stride, state);
    filter_stress(last, state);
    state_store_stress(&step->quantiser, stored, step->from.component_stride, state);
}

/* The three sets of sites that are gathered. */
typedef enum {
    SITES_IN_RANGE, /* the cells of a launch from step.part.begin on, taking no notice of bodies */
    SITES_LISTED,   /* the listed wall cells */
    SITES_MODELLED, /* the cells of the wall stencils */
} SiteSet;

/* A site to be gathered. */
typedef struct {
    Site site;
    const WallStencil *stencil; /* NULL without the wall model */
    WallSample sample;
} Gathering;

/* Finds the site of a place in a launch over a set, and returns whether it must be gathered. Most
 * cells of a sliding wall or a uniform inlet need not be, and get any stress filter at once. */
KERNEL_INLINE bool find_or_filter_site(const BoundaryArgs *args, SiteSet set, Cell place,
                                       Gathering *gathering)
{
    const StepPhysics *physics = &args->step.physics;
    const int index = list_index(place);
    Site *site = &gathering->site;
    gathering->stencil = NULL;
    if (set == SITES_IN_RANGE) {
        *site = site_at(args, range_cell(&args->step.part, place));
        if (physics->wall_model && site->faces & physics->wall_faces) /* it has a stencil */
            return false;
        if (!args->edges_only || !site_has_full_velocity(site, args->face))
            return true;
        if (physics->filtered_faces & 1U << args->face)
            site_filter(site);
        return false;
    }
    if (index >= (set == SITES_LISTED ? args->listed_count : args->stencils.count))
        return false;
    if (set == SITES_LISTED) {
        *site = site_of_wall_cell(args, args->listed_cells[index]);
        return true;
    }
    const WallStencil *stencil = gathering->stencil = &args->stencils.all[index];
    *site = site_of_stencil(args, stencil);
    gathering->sample = wall_sample(args, stencil);
    if (gathering->sample.share > 0 || site->fraction || stencil_flux_links(args, stencil) ||
        !site_has_full_velocity(site, stencil->wall))
        return true;
    site_filter(site);
    return false;
}

/* Updates the site of a place in a launch over a set. */
KERNEL_INLINE void gather_place(const BoundaryArgs *args, SiteSet set, Cell place)
{
    Gathering gathering;
    if (!find_or_filter_site(args, set, place, &gathering))
        return;
    const Site *site = &gathering.site;
    LinkPopulations links;
    Arrivals arrivals;
    site_pull(site, ALL_LINKS, &links);
    if (set == SITES_MODELLED)
        site_arrive_modelled(site, gathering.stencil, &gathering.sample, &links, &arrivals);
    else
        site_arrive(site, &links, &arrivals);
    site_collide(site, &arrivals);
}

KERNEL_INLINE void gather_step_cell(const BoundaryArgs *args, Cell place)
{
    gather_place(args, SITES_IN_RANGE, place);
}

KERNEL_INLINE void gather_wall_cell(const BoundaryArgs *args, Cell place)
{
    gather_place(args, SITES_LISTED, place);
}

/* Only the moment scheme has the wall model. */
KERNEL_INLINE void gather_modelled_cell(const BoundaryArgs *args, Cell place)
{
    if (STATE_DISCARDS)
        gather_place(args, SITES_MODELLED, place);
}
