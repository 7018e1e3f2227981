/* The links that pass through an opening, which is taken to lie half-way along each.
 *
 * An inlet bounces a link back, and adds the link's share of the inflow. An outlet fixes the
 * density by anti-bounce-back. With the change du of the velocity over the link c, that is
 *
 *   returning = -leaving + f_eq(c) + f_eq(-c) - (2 tau - 1) 3 w c.du
 *
 * Either is linear in one number, the opening's amplitude, which network.h finds. */
#pragma once

#include "kernels/boundary/links.h"
#include "kernels/primitives/exact_sum.h"
#include "kernels/primitives/vector.h"

/* What an outlet's link brings back at the reference density, with the equilibria of the velocity
 * at the link's middle. Fluid that enters brings no momentum along the opening. In LES it also has
 * the outlet's pressure as its total pressure, since its kinetic energy would otherwise feed jets.
 */
KERNEL_INLINE double outlet_base(const Site *site, int link, const real own[MOMENTS],
                                 const real behind[MOMENTS], real leaving)
{
    const StepPhysics *physics = &site->args->step.physics;
    const float *facing = site_opening(site)->normal;
    const real normal[3] = {facing[0], facing[1], facing[2]}, outflow = real_dot(own + M_X, normal);
    real c[3], u[3];
    link_vector(link, c);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        u[axis] = outflow < 0 ? outflow * normal[axis]
                              : own[M_X + axis] + (own[M_X + axis] - behind[M_X + axis]) / 2;
    const double w = link_weight(link);
    const double inertia = link_equilibrium(link, c, 1, own[M_RHO], u) +
                           link_equilibrium(link, c, -1, own[M_RHO], u) - 2 * w * own[M_RHO];
    const double change = real_dot(c, own + M_X) - real_dot(c, behind + M_X);
    const double guard = physics->smagorinsky > 0 && outflow < 0 ? 3 * w * outflow * outflow : 0;
    return inertia - leaving - guard - (2 * physics->tau - 1) * 3 * w * change;
}

/* Works out the bases of one OpeningCell's links, and adds the cell to its opening's sums. A step's
 * halo of populations does not hold whole cells, so with populations a cell stands in for the one
 * behind it. */
KERNEL_INLINE void prepare_opening_cell(const BoundaryArgs *args, Cell place)
{
    if (list_index(place) >= args->opening_cell_count)
        return;
    OpeningCell *cell = &args->opening_cells[list_index(place)];
    const Site site = site_of_wall_cell(args, cell->wall_cell);
    const unsigned seen = STATE_DISCARDS ? site_open_links(&site) : 0;
    real leaving[POPULATIONS], own[MOMENTS];
    site_populations(&site, REST, leaving);
    site_moments(&site, REST, own);
    double outflow = 0, density = 0;
    const OpeningCircuit *circuit = &args->circuits[cell->opening];
    FOR_LINKS (link, cell->links) {
        real behind[MOMENTS];
        site_moments(&site, seen & 1U << link_opposite(link) ? link_opposite(link) : REST, behind);
        cell->base[link] = circuit->is_inlet ? leaving[link]
                                             : outlet_base(&site, link, own, behind, leaving[link]);
        outflow += leaving[link] - cell->base[link];
        density +=
            cell->share[link] * (own[M_RHO] + site.fraction[link] * (own[M_RHO] - behind[M_RHO]));
    }
    double *sums = args->opening_sums + (ptrdiff_t)cell->opening * OPENING_SUMS;
    exact_sum_add(sums + SUM_OUTFLOW, outflow);
    exact_sum_add(sums + SUM_DENSITY, density);
}
