/* The two-relaxation-time (TRT) collision (Ginzburg 2005), with Guo's force. BGK is its case of
 * equal times.
 *
 * The populations of a link and its opposite have an even part, half their sum, and an odd part,
 * half their difference. Each part changes by rate (equilibrium - part) + (1 - rate / 2) force:
 *
 *   even equilibrium = w (rho - 1 + rho (9/2 (c.u)^2 - 3/2 u.u))
 *   even force       = w rho (9 c.u c.a - 3 u.a)
 *   odd equilibrium  = 3 w rho c.u
 *   odd force        = 3 w rho c.a
 *
 * with the fluid's velocity u, half-way through the step's acceleration a. */
#pragma once

#include "kernels/lbm/collision.h"

/* Collides the populations f in place, and gives the new density excess and velocity in `fluid`.
 * The rest population and the odd axial parts take whatever conserves the mass and adds the force.
 * So the rounding of the weights adds no mass or momentum, which in fp32 would bias a slow flow at
 * every step. */
KERNEL_INLINE void trt_collide(const Collision *collision, bool with_eddies, real f[POPULATIONS],
                               real fluid[FLUID_MOMENTS])
{
    const real *a = collision->acceleration;
    real sums[MOMENTS], u[3], stress[6];
    sums_of(f, sums);
    sums_motion(sums, u, stress);
    const real even_rate =
        1 -
        collision_keep(collision, with_eddies ? VISCOSITY_OF_EDDIES : VISCOSITY_CONSTANT, stress);
    const real odd_rate =
        with_eddies ? odd_rate_for(even_rate, collision->magic) : collision->odd_rate;

    /* The rates and the force, gathered: the even part gains w (level + c.u c.even_pull), and the
     * odd part w c.odd_pull. */
    const real rho = 1 + sums[M_RHO];
    real even_pull[3], odd_pull[3], axial_odd[3], level = 0, rest = 0;
    fluid[M_RHO] = sums[M_RHO];
    UNROLL
    for (int k = 0; k < 3; k++) {
        fluid[M_X + k] = u[k] + a[k];
        u[k] += a[k] / 2;
        even_pull[k] = REAL(4.5) * rho * (even_rate * u[k] + (2 - even_rate) * a[k]);
        odd_pull[k] = 3 * rho * (odd_rate * u[k] + (1 - odd_rate / 2) * a[k]);
        axial_odd[k] = rho * a[k] / 2;
        level += u[k] * even_pull[k];
    }
    level = even_rate * sums[M_RHO] - level * REAL(1.0 / 3);

    UNROLL
    for (int link = LINKS - 2; link >= 0; link -= 2) {
        const real weight = REAL(link_weight(link)), one = f[link], other = f[link + 1];
        const real even = weight * (level + link_dot(link, u) * link_dot(link, even_pull)) -
                          even_rate / 2 * (one + other);
        const real odd = link < XP_YP
                             ? axial_odd[link / 2]
                             : weight * link_dot(link, odd_pull) - odd_rate / 2 * (one - other);
        UNROLL
        for (int k = 0; k < 3; k++)
            if (link >= XP_YP && link_velocity(link, k))
                axial_odd[k] -= link_velocity(link, k) > 0 ? odd : -odd;
        rest += even;
        f[link] = one + (even + odd);
        f[link + 1] = other + (even - odd);
    }
    f[REST] -= 2 * rest;
}
