/* The eddy viscosity of a turbulent boundary layer, in the cells just beyond the wall cells.
 *
 * Without it, a boundary layer that is too thin for the grid to hold its eddies would keep all the
 * wall's friction in its first two cells, and would separate as soon as a laminar one. The
 * viscosity is Prandtl's, for the part of the eddies' speed that the grid does not resolve:
 *
 *   nu = KARMAN (d + z0) max(u_tau - RESOLVED_GAIN |u.n|, 0) */
#pragma once

#include "kernels/boundary/site.h"
#include "kernels/boundary/wall_law.h"

/* Empirical. Without this term, a channel whose eddies are resolved has 7% too little friction. */
#define RESOLVED_GAIN 3

/* What the eddies add to the relaxation time of a cell with the velocity u; negative if the grid
 * resolves the boundary layer. */
KERNEL_INLINE real mixing_tau(const BoundaryArgs *args, const MixingCell *mixing, const real u[3])
{
    const StepPhysics *physics = &args->step.physics;
    const real normal[3] = {mixing->normal[0], mixing->normal[1], mixing->normal[2]};
    real along[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        along[axis] =
            u[axis] - (mixing->face < 0 ? 0 : REAL(physics->wall_velocity[mixing->face][axis]));
    const real across = REAL_ABS(real_dot(along, normal));
    remove_normal_part(normal, along);
    const real speed = REAL_SQRT(real_dot(along, along));
    const float cell_reynolds = (float)speed * (float)(3 / (physics->tau - 0.5));
    const float share = wall_law_share((float)WALL_SAMPLE_HEIGHT * cell_reynolds);
    if (share == 0)
        return -1;
    const float friction =
        wall_law_friction(mixing->distance * cell_reynolds, mixing->roughness / mixing->distance);
    return share * 3 * KARMAN * (mixing->distance + mixing->roughness) *
           real_larger(sqrtf(friction) * speed - RESOLVED_GAIN * across, 0);
}

/* Gives one MixingCell of step.to the stress that its collision would have left with the eddies.
 * A collision keeps the share 1 - 1/tau of the stress. Beside a body, whose edges excite the
 * alternating mode, the cell also gets the stress filter of gather_step.h. */
KERNEL_INLINE void mix_cell(const BoundaryArgs *args, Cell place)
{
    if (!STATE_DISCARDS || list_index(place) >= args->stencils.mixing_count)
        return;
    const StepArgs *step = &args->step;
    const MixingCell mixing = args->stencils.mixing[list_index(place)];
    const int stride = step->from.component_stride;
    Word *stored = (Word *)step->to + mixing.offset;
    real state[STATE_NUMBERS], last[MOMENTS];
    cell_moments(&step->quantiser, (const Word *)step->from.data + mixing.offset, stride, last);
    state_load(&step->quantiser, stored, stride, state);
    const real tau = REAL(step->physics.tau), added = mixing_tau(args, &mixing, state + M_X);
    if (added < 0)
        return;
    const real factor = (1 - 1 / (tau + added)) / (1 - 1 / tau);
    UNROLL
    for (int k = M_XX; k < MOMENTS; k++)
        state[k] = mixing.face < 0 ? (factor * state[k] + last[k]) / 2 : factor * state[k];
    state_store_stress(&step->quantiser, stored, stride, state);
}
