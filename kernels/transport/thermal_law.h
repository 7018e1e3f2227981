/* What a wall conducts through a layer that is thinner than the cells.
 *
 * A turbulent one follows the law of the wall for heat and scalars (Kader 1981). At the height y,
 * the difference from the wall's value is the flux over u_tau, times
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

/* Three of Newton's steps from x^(5/16), which give a CPU and a GPU the same bits. The error is
 * below 1% from 1e-15 to 1e15. */
KERNEL_INLINE float portable_cube_root(float x)
{
    const float fourth = sqrtf(sqrtf(x));
    float root = fourth * sqrtf(sqrtf(fourth)) + 1e-12F;
    UNROLL
    for (int k = 0; k < 3; k++)
        root = (2 * root + x / (root * root)) / 3;
    return root;
}

/* Turbulent free convection has Nu = C Ra^(1/3), from which the wall's size drops out. This is C at
 * an upright wall (Churchill and Chu 1975). */
static inline double free_convection_upright(double prandtl)
{
    return 0.15 * pow(1 + pow(0.492 / prandtl, 9.0 / 16), -16.0 / 27);
}

/* C at a level wall that the fluid rises or sinks away from (Lloyd and Moran 1974). */
#define FREE_CONVECTION_LEVEL 0.15F

/* The flux per area for a difference of one. `buoyancy` is that of the wall's difference from the
 * fluid, and `away` the cosine between it and the way out of the wall. If `is_of_flux`, it is that
 * of the wall's flux instead. */
KERNEL_INLINE float free_convection_conductance(float buoyancy, float away, bool is_of_flux,
                                                float viscosity, float diffusivity, float upright)
{
    const float factor =
        upright * sqrtf(fmaxf(1 - away * away, 0)) + FREE_CONVECTION_LEVEL * fmaxf(away, 0);
    const float scale = buoyancy * diffusivity * (diffusivity / viscosity);
    return is_of_flux ? sqrtf(sqrtf(factor * factor * factor * scale))
                      : factor * portable_cube_root(scale);
}

/* The mean flux per area for a difference of one, over a laminar layer of some length. This is
 * Pohlhausen's plate, Nu = 0.664 Re^(1/2) Pr^(1/3); a cylinder and a sphere have about 0.6. */
KERNEL_INLINE float laminar_layer_conductance(float speed, float length, float viscosity,
                                              float diffusivity)
{
    return 0.664F * sqrtf(speed * viscosity / length) *
           portable_cube_root(diffusivity / viscosity * (diffusivity / viscosity));
}
