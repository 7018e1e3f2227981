/* The links that pass through an opening, which is taken to lie half-way along each.
 *
 * An inlet bounces a link back, and adds the link's share of the inflow. An outlet fixes the
 * density; see outlet.h. Either is linear in one number, the opening's amplitude, which network.h
 * finds. */
#pragma once

#include "kernels/boundary/outlet.h"
#include "kernels/boundary/wall_flux.h"
#include "kernels/primitives/exact_sum.h"

/* Works out the bases of one OpeningCell's links, and adds the cell to its opening's sums. A step's
 * halo of populations does not hold whole cells, so with populations a cell sees no neighbours. */
KERNEL_INLINE void prepare_opening_cell(const BoundaryArgs *args, Cell place)
{
    if (list_index(place) >= args->opening_cell_count)
        return;
    OpeningCell *cell = &args->opening_cells[list_index(place)];
    const Site site = site_of_wall_cell(args, cell->wall_cell);
    const unsigned seen = STATE_DISCARDS ? site_open_links(&site) : 0;
    real leaving[POPULATIONS];
    site_populations(&site, REST, leaving);
    OutletFlow flow;
    outlet_flow_find(&site, args->circuits[cell->opening].is_outlet ? seen : 0, &flow);
    const real *own = flow.moments;
    double outflow = site_wall_outflow(&site, cell->links), density = 0;
    const OpeningCircuit *circuit = &args->circuits[cell->opening];
    FOR_LINKS (link, cell->links) {
        real behind[MOMENTS];
        site_moments(&site, seen & 1U << link_opposite(link) ? link_opposite(link) : REST, behind);
        cell->base[link] =
            circuit->is_inlet ? leaving[link] : outlet_base(&site, &flow, leaving, link);
        outflow += leaving[link] - cell->base[link];
        density +=
            cell->share[link] * (own[M_RHO] + site.fraction[link] * (own[M_RHO] - behind[M_RHO]));
    }
    double *sums = args->opening_sums + (ptrdiff_t)cell->opening * OPENING_SUMS;
    exact_sum_add(sums + SUM_OUTFLOW, outflow);
    exact_sum_add(sums + SUM_DENSITY, density);
}
