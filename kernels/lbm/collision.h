/* The rates that a collision relaxes with. */
#pragma once

#include "kernels/lbm/moments.h"
#include "kernels/lbm/rheology.h"

typedef struct {
    real keep;      /* 1 - 1/tau: the share of the shear stress that survives */
    real tau, eddy; /* eddy = 18 sqrt(2) C^2, with Smagorinsky's constant C */
    real acceleration[3];
    real magic, odd_rate; /* see trt.h */
    const RheologyTables *rheology;
} Collision;

/* What the viscosity depends on. A rheology allows for eddies too. */
typedef enum { VISCOSITY_CONSTANT, VISCOSITY_OF_EDDIES, VISCOSITY_OF_RHEOLOGY } ViscosityKind;

/* The least general kind that a collision can take. */
KERNEL_INLINE ViscosityKind collision_viscosity(const Collision *collision)
{
    return collision->rheology   ? VISCOSITY_OF_RHEOLOGY
           : collision->eddy > 0 ? VISCOSITY_OF_EDDIES
                                 : VISCOSITY_CONSTANT;
}

/* TRT's rate for the odd parts, 1/tau-, from 1/tau and magic = (tau - 1/2) (tau- - 1/2). With a
 * magic of zero the two rates are equal, as in BGK. */
KERNEL_INLINE real odd_rate_for(real even_rate, real magic)
{
    const real slack = 2 - even_rate;
    return magic > 0 ? 2 * slack / (slack + 4 * magic * even_rate) : even_rate;
}

/* The collision's rates and acceleration in `real`, for a relaxation time of `tau` steps. */
KERNEL_INLINE Collision collision_from(const StepPhysics *physics, double tau)
{
    const double *a = physics->acceleration, c = physics->smagorinsky;
    const real keep = REAL(1 - 1 / tau), magic = REAL(physics->magic);
    const Collision collision = {keep,
                                 REAL(tau),
                                 REAL(18 * M_SQRT2 * c * c),
                                 {REAL(a[0]), REAL(a[1]), REAL(a[2])},
                                 magic,
                                 odd_rate_for(1 - keep, magic),
                                 physics->rheology};
    return collision;
}

KERNEL_INLINE real sum_of_squares(const real v[3])
{
    return real_mad(v[2], v[2], real_mad(v[1], v[1], v[0] * v[0]));
}

/* The share of the shear stress that survives a collision, 1 - 1/tau'. Smagorinsky's eddy viscosity
 * is C^2 |S|, and the strain rate is S = -3 s / (2 tau') by the stress s before collision. Together
 * they give
 *
 *   tau' = (tau + sqrt(tau^2 + 18 sqrt(2) C^2 sqrt(s : s))) / 2 */
KERNEL_INLINE real collision_keep(const Collision *collision, ViscosityKind kind,
                                  const real stress[6])
{
    if (kind == VISCOSITY_CONSTANT)
        return collision->keep;
    const real normal = sum_of_squares(stress);
    const real shear = sum_of_squares(stress + 3);
    const real squared = real_mad(2, shear, normal), size = real_root(squared);
    const real tau =
        kind == VISCOSITY_OF_RHEOLOGY
            ? collision->tau + rheology_look_up(collision->rheology->by_stress, squared)
            : collision->tau;
    return real_mad(-2, real_inverse(tau + real_root(real_mad(collision->eddy, size, tau * tau))),
                    1);
}
