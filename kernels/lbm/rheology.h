/* The relaxation time of a fluid whose viscosity depends on the shear rate. */
#pragma once

#include "kernels/lbm/arguments.h"
#include "kernels/primitives/real.h"

#include <string.h>

/* Interpolates one of the RheologyTables. A float's leading bits are its place there. */
KERNEL_INLINE real rheology_look_up(const float *table, real squared)
{
    enum { STEP_BITS = (1 << 23) / TABLE_STEPS, FIRST_BITS = (127 - TABLE_OCTAVES) << 23 };
    const float key = (float)squared;
    int32_t bits;
    memcpy(&bits, &key, sizeof bits);
    const int place =
        int_min(bits > FIRST_BITS ? bits - FIRST_BITS : 0, (TABLE_LENGTH - 1) * STEP_BITS - 1);
    const real below = table[place / STEP_BITS], above = table[place / STEP_BITS + 1];
    return below + (above - below) * (REAL(place % STEP_BITS) * REAL(1.0 / STEP_BITS));
}

/* The viscosity at a shear rate, in lattice units and without any eddy viscosity. */
KERNEL_INLINE real physics_viscosity(const StepPhysics *physics, real rate_squared)
{
    const real excess =
        physics->rheology ? rheology_look_up(physics->rheology->by_rate, rate_squared) : 0;
    return REAL((physics->tau - 0.5 + excess) / 3);
}
