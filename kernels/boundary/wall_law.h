/* The law of the wall: the friction that goes with a speed at a height above a wall. */
#pragma once

#include "kernels/primitives/portable.h"

#include <math.h>

/* In cells. The grid misses most eddies in the first two cells, so the law holds better above them.
 */
#define WALL_SAMPLE_HEIGHT 2.5

/* In cells. A body's wall slips with the flow at this height. A slip that depended on each cell's
 * own distance would make an inclined wall leak. */
#define SLIP_HEIGHT 1

#define KARMAN 0.41F
/* exp(KARMAN B), for the smooth wall's u+ = ln(y+) / KARMAN + B with B = 5.2. */
#define LOG_LAW_E 8.43F

/* The natural logarithm of a positive number, within 2e-5. The C and CUDA libraries round their own
 * differently, and a step must have the same bits on either device. */
KERNEL_INLINE float portable_log(float value)
{
    int exponent = 0;
    const float mantissa = frexpf(value, &exponent), root_half = (float)M_SQRT1_2;
    const float z = (mantissa - root_half) / (mantissa + root_half);
    return ((float)exponent - 0.5F) * (float)M_LN2 + z * (2 + z * z * (2.0F / 3 + z * z * 0.4F));
}

/* The wall's stress over rho u^2, which is 1 / u+^2, for the speed u at the height y. `reynolds` is
 * u y / nu, above one, and `roughness` is z0 / y. In the viscous sublayer u+^2 = reynolds. Above it
 *
 *   u+ = ln(1 + y / (z0 + nu / (E u_tau))) / KARMAN
 *
 * joins the smooth and the rough logarithmic law as Colebrook's formula does for pipes. A mean of
 * the two stresses' fourth powers bridges the buffer layer. */
KERNEL_INLINE float wall_law_friction(float reynolds, float roughness)
{
    float u_plus = 20;
    for (int iteration = 0; iteration < 3; iteration++)
        u_plus = portable_log(1 + 1 / (roughness + u_plus / (LOG_LAW_E * reynolds))) / KARMAN;
    const float turbulent = 1 / (u_plus * u_plus), viscous = 1 / reynolds;
    const float turbulent_squared = turbulent * turbulent, viscous_squared = viscous * viscous;
    return sqrtf(sqrtf(turbulent_squared * turbulent_squared + viscous_squared * viscous_squared));
}

/* How much of the wall model applies, by the Reynolds number u y / nu of a sample 2.5 cells from
 * the wall. None does up to y+ = 15, where the first cell lies well within the viscous sublayer,
 * and all does from y+ = 40 on. */
KERNEL_INLINE float wall_law_share(float reynolds)
{
    const float along = (reynolds - 160) / (560 - 160);
    return along <= 0 ? 0 : along >= 1 ? 1 : along * along * (3 - 2 * along);
}

/* The same from the speed of a cell beside the wall, which in that range is half of the sample's.
 */
KERNEL_INLINE float wall_law_share_at(float speed, double tau)
{
    return wall_law_share(2 * speed * (float)(WALL_SAMPLE_HEIGHT * 3 / (tau - 0.5)));
}
