/* The law of the wall for heat and scalars (Kader 1981). At the height y, the difference from the
 * wall's value is the flux over u_tau, times
 *
 *   T+ = 2.12 ln y+ + (3.85 Pr^(1/3) - 1.3)^2 + 2.12 ln Pr
 *
 * or times Pr y+ where that is less. */
#pragma once

#include "kernels/boundary/wall_law.h"

#define THERMAL_LAW_SLOPE 2.12F
#define TURBULENT_PRANDTL 0.85F

/* The terms of T+ that do not depend on the height. */
static inline double thermal_law_intercept(double prandtl)
{
    return pow(3.85 * cbrt(prandtl) - 1.3, 2) + THERMAL_LAW_SLOPE * log(prandtl);
}

/* The flux per area for a difference of one at a height. The logarithm holds only above the layer
 * that conducts, which ends near T+ = 5 in a liquid metal and higher in any other fluid. */
KERNEL_INLINE float thermal_law_conductance(float friction_velocity, float height, float viscosity,
                                            float diffusivity, float intercept)
{
    const float y_plus = fmaxf(friction_velocity * height / viscosity, 1);
    const float t_plus = fmaxf(THERMAL_LAW_SLOPE * portable_log(y_plus) + intercept, 5);
    return fmaxf(friction_velocity / t_plus, diffusivity / height);
}
