/* The mass that leaves a cell through an open face or an opening in one step. */
#pragma once

#include "kernels/boundary/links.h"
#include "kernels/boundary/wall_flux.h"

/* The part of a link's outflow that is due to the velocity across one open face. */
KERNEL_INLINE double link_outflow_across(const Site *site, int link, int face)
{
    const StepArgs *step = &site->args->step;
    const int axis = face / 2;
    real own[MOMENTS];
    site_moments(site, REST, own);
    const double velocity = step->physics.velocity_faces & 1U << face
                                ? link_face_velocity(*site, link, face, axis)
                                : moments_velocity(own, axis);
    return (face % 2 ? 6 : -6) * link_weight(link) * velocity;
}

/* The part of a link's `outflow` that belongs to an open face. At an edge, each face
 * has the part that is due to the velocity across it, and the pressure faces share any
 * remainder. */
KERNEL_RARE double face_outflow(const Site *site, int face, int link, double outflow)
{
    const BoundaryArgs *args = site->args;
    const unsigned inlets = site_meets(site, link, args->step.physics.velocity_faces);
    const unsigned outlets = site_meets(site, link, args->step.physics.pressure_faces);
    const unsigned own = 1U << face;
    if (!inlets && outlets == own)
        return outflow;
    if (!inlets)
        return (outflow + link_outflow_across(site, link, face) -
                link_outflow_across(site, link, first_face(outlets & ~own))) /
               2;
    if (site_reflectors(site, link) == own && !outlets)
        return outflow;
    const double driven = link_outflow_across(site, link, inlets & own ? face : first_face(inlets));
    return inlets & own ? driven : outflow - driven;
}

/* The mass that leaves a site through one of its open faces. */
KERNEL_INLINE double site_face_outflow(const Site *site, int face)
{
    real leaving[POPULATIONS], arriving[POPULATIONS];
    double outflow = site_wall_outflow(site, face_links(face) & ~site->cut_links);
    site_populations(site, REST, leaving);
    FOR_LINKS (link, face_links(face) & ~site->cut_links) {
        const unsigned met = site_reflectors(site, link);
        if (!met)
            site_populations(site, link, arriving);
        outflow += face_outflow(site, face, link,
                                met ? -link_push(site, link, met)
                                    : leaving[link] - arriving[link_opposite(link)]);
    }
    return outflow;
}

/* The mass that leaves a site through its opening. */
KERNEL_INLINE double site_opening_outflow(const Site *site)
{
    const OpeningCell *cell = site_opening(site);
    real leaving[POPULATIONS];
    double outflow = site_wall_outflow(site, cell->links);
    site_populations(site, REST, leaving);
    FOR_LINKS (link, cell->links)
        outflow += leaving[link] - cell->base[link] -
                   cell->share[link] * site->args->openings[cell->opening].amplitude;
    return outflow;
}
