/* The flow along a duct's modelled wall that the links miss.
 *
 * A link that meets a wall carries no fluid along it, and the cells' faces are not the wall. Where
 * the fluid slips, a duct would act from a third of a cell wider to two thirds narrower at each
 * wall. So the cells along the wall hand that flow on through WallFluxAreas, from inlet to outlet.
 */
#pragma once

#include "kernels/boundary/wall_sample.h"

/* The mask of the axial links along which a stencil's cell has such a flow. */
KERNEL_INLINE unsigned stencil_flux_links(const BoundaryArgs *args, const WallStencil *stencil)
{
    if (!args->stencils.flux_areas)
        return 0;
    const float *area = args->stencils.flux_areas[stencil - args->stencils.all].of;
    unsigned links = 0;
    UNROLL
    for (int link = 0; link < XP_YP; link++)
        links |= area[link] != 0 ? 1U << link : 0;
    return links;
}

/* The share of that flow that passes between two cells with this mean velocity. */
KERNEL_INLINE float duct_slip(const BoundaryArgs *args, const real velocity[3])
{
    if (args->stencils.fixed_slip >= 0)
        return args->stencils.fixed_slip;
    const float speed = (float)REAL_SQRT(real_dot(velocity, velocity));
    return wall_law_share_at(speed, args->step.physics.tau);
}

/* The mass for each area that slips out of a site along an axial link. The link's two cells work it
 * out from the same numbers, so what one gives, the other takes. */
KERNEL_INLINE real link_slip_outflow(const Site *site, int link)
{
    const StepPhysics *physics = &site->args->step.physics;
    const unsigned inlet = site_meets(site, link, physics->velocity_faces);
    if (inlet)
        return REAL(link_velocity(link, link / 2) * (double)physics->inlet_slip *
                    site_face_velocity(site, REST, first_face(inlet), link / 2));
    const bool ends = site_is_cut(site, link) || site_meets(site, link, physics->pressure_faces);
    real own[MOMENTS], other[MOMENTS], c[3], mean[3];
    site_moments(site, REST, own);
    site_moments(site, ends ? REST : link, other);
    link_vector(link, c);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        mean[axis] = (own[M_X + axis] + other[M_X + axis]) / 2;
    return duct_slip(site->args, mean) * (1 + (own[M_RHO] + other[M_RHO]) / 2) * real_dot(c, mean);
}

/* The mass that this flow takes out of a site in one step, along the links in a mask. */
KERNEL_INLINE real stencil_wall_outflow(const Site *site, const WallStencil *stencil,
                                        unsigned links)
{
    const WallStencils *stencils = &site->args->stencils;
    real outflow = 0;
    FOR_LINKS (link, links & stencil_flux_links(site->args, stencil))
        outflow +=
            stencils->flux_areas[stencil - stencils->all].of[link] * link_slip_outflow(site, link);
    return outflow;
}

/* The same for any site. */
KERNEL_INLINE real site_wall_outflow(const Site *site, unsigned links)
{
    const WallStencil *stencil =
        STATE_DISCARDS && site->args->stencils.flux_areas ? stencil_find(site) : NULL;
    return stencil ? stencil_wall_outflow(site, stencil, links) : 0;
}
