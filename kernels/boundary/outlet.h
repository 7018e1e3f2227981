/* What the links of an outlet bring back at the reference density.
 *
 * Anti-bounce-back fixes the pressure. With the change du of the velocity over the link c, it is
 *
 *   returning = -leaving + f_eq(c) + f_eq(-c) - (2 tau - 1) 3 w c.du
 *
 * Only viscosity damps its disturbances, and they grow in a fast laminar flow. To copy the cell
 * beyond the opening lets them out, but errs in the pressure by the speed of sound times any error
 * in the velocity. So the copy is blended in by the local speed. Both take the flow to be
 * developed: it changes along the opening, and not across it. */
#pragma once

#include "kernels/boundary/links.h"
#include "kernels/primitives/vector.h"

/* The copy's share for a speed of one. Two is enough for a pipe at a cell Reynolds number of 100.
 */
#define OUTLET_UPWINDING 3.0

/* The flow in a cell at an outlet. */
typedef struct {
    real moments[MOMENTS], normal[3];
    real outflow, slope[3]; /* the speed along the normal, and its gradient along the opening */
} OutletFlow;

/* Solves a symmetric system by Cramer's rule. */
KERNEL_INLINE void solve_symmetric(real rows[3][3], const real right[3], real solution[3])
{
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        real cofactors[3];
        real_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3], cofactors);
        solution[axis] = real_dot(cofactors, right) / real_dot(cofactors, rows[axis]);
    }
}

/* Fits the slope by least squares to the walls, and to the cells at the links `seen`. Without such
 * cells it is zero, as it is in any direction that they do not span. */
KERNEL_INLINE void outlet_flow_find(const Site *site, unsigned seen, OutletFlow *flow)
{
    site_moments(site, REST, flow->moments);
    real rows[3][3] = {{0}}, right[3] = {0};
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        flow->normal[axis] = site_opening(site)->normal[axis];
        rows[axis][axis] = REAL(1e-4);
    }
    flow->outflow = real_dot(flow->moments + M_X, flow->normal);
    FOR_LINKS (link, seen ? seen | site_wall_links(site) : 0) {
        const bool is_cell = seen & 1U << link;
        const real reach = is_cell ? 1 : site->fraction[link];
        const real weight = REAL(link_weight(link)) * reach;
        real c[3], other[3] = {0};
        link_vector(link, c);
        if (is_cell)
            site_velocity(site, link, other);
        for (int a = 0; a < 3; a++) {
            right[a] += weight * c[a] * (real_dot(other, flow->normal) - flow->outflow);
            for (int b = 0; b < 3; b++)
                rows[a][b] += weight * reach * c[a] * c[b];
        }
    }
    solve_symmetric(rows, right, flow->slope);
    remove_normal_part(flow->normal, flow->slope);
}

/* Gives the cell's velocity with `change` more outflow. Fluid that enters brings no momentum along
 * the opening. */
KERNEL_INLINE void outlet_velocity(const OutletFlow *flow, real change, real u[3])
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        u[axis] =
            change * flow->normal[axis] +
            (flow->outflow < 0 ? flow->outflow * flow->normal[axis] : flow->moments[M_X + axis]);
}

/* How much an outlet lowers its density where fluid enters. At a fixed static pressure, a jet would
 * bring its kinetic energy for nothing, and grow. So it pays for what it has beyond a developed
 * flow with the outlet's last net inflow. */
KERNEL_INLINE double outlet_density_drop(const Site *site, real outflow)
{
    const OpeningCell *cell = site_opening(site);
    const double developed =
        cell->developed * site->args->openings[cell->opening].last_inflow / site->args->unit_flow;
    return -outflow > developed ? 1.5 * (outflow * outflow - developed * developed) : 0;
}

/* What a link brings back, from the cell's post-collision populations `f`. */
KERNEL_INLINE double outlet_base(const Site *site, const OutletFlow *flow,
                                 const real f[POPULATIONS], int link)
{
    real c[3], middle[3], beyond[3];
    link_vector(link, c);
    const real rho = flow->moments[M_RHO], change = real_dot(c, flow->slope);
    outlet_velocity(flow, change / 2, middle);
    outlet_velocity(flow, change, beyond);
    const double w = link_weight(link), tau = site->args->step.physics.tau;
    const double reflected = link_equilibrium(link, c, 1, rho, middle) +
                             link_equilibrium(link, c, -1, rho, middle) - f[link] -
                             (2 * tau - 1) * 3 * w * change * real_dot(c, flow->normal);
    const double copied = f[link_opposite(link)] + link_equilibrium(link, c, -1, rho, beyond) -
                          link_equilibrium(link, c, -1, rho, flow->moments + M_X);
    const double share = OUTLET_UPWINDING * (flow->outflow < 0 ? -flow->outflow : flow->outflow);
    return reflected + share * (copied - reflected) -
           2 * w * (rho + outlet_density_drop(site, flow->outflow));
}
