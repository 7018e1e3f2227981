/* Slip and pressure faces, which give each ghost cell behind them a state made from the cell in
 * front. Streaming then needs no rule for these faces. */
#pragma once

#include "kernels/boundary/site.h"

/* Turns the state of a cell on a slip face into its ghost cell's: the mirror image. Behind a driven
 * face the image is also negated, as it is when a force drives Stokes flow through the box and its
 * mirror image in turn. */
KERNEL_INLINE void ghost_of_slip(const BoundaryArgs *args, real state[STATE_NUMBERS])
{
    state_mirror(state, args->face / 2);
    if (!(args->step.physics.driven_faces & 1U << args->face))
        return;
    UNROLL
    for (int k = 0; k < STATE_NUMBERS; k++)
        state[k] = -state[k];
}

/* How much a guarded pressure face lowers its density where fluid enters at the speed `inflow`.
 * Fluid that enters at a fixed static pressure brings its kinetic energy for nothing, and feeds
 * jets and sound. So a guarded face fixes the total pressure of its inflow: p + u^2 / 2 is that of
 * the given pressure at the speed that the velocity faces draw, which is usually zero. */
KERNEL_INLINE real backflow_density_drop(const BoundaryArgs *args, real inflow)
{
    const real entering = inflow > 0 ? inflow : 0, drawn = REAL(args->factors.suction);
    if (!(args->step.physics.guarded_faces & 1U << args->face))
        return 0;
    return REAL(1.5) * (entering * entering - drawn * drawn);
}

/* The share of a cell's shear stress that its ghost cell gets. With all of it, the guard would not
 * act on streaks and jets a cell or two wide, which grow unless the viscosity stops them. So the
 * inflow of a guarded face loses its shear stress from a cell Reynolds number of about 10 on. */
KERNEL_INLINE real backflow_shear_share(const BoundaryArgs *args, real inflow)
{
    const StepPhysics *physics = &args->step.physics;
    if (!(inflow > 0 && physics->guarded_faces & 1U << args->face))
        return 1;
    const real excess = inflow / REAL(10 * (physics->tau - 0.5) / 3);
    return 1 / (1 + excess * excess);
}

/* Turns the state of a cell on a pressure face into its ghost cell's. The face's density is the
 * mean of the two cells', and their mass fluxes are equal. Inflow should bring no tangential
 * momentum, so the ghost's is reduced: the lattice hands on a sixth of it in any case. */
KERNEL_INLINE void ghost_of_pressure(const BoundaryArgs *args, Cell cell, real state[STATE_NUMBERS])
{
    const int face = args->face, normal = face / 2;
    real moments[MOMENTS];
    state_moments(state, moments);
    const real across = moments_velocity(moments, normal), inflow = face % 2 ? -across : across;
    const double shift = args->step.physics.absorbing_faces & 1U << face ? *args->density_shift : 0;
    const real on_face =
        REAL(face_value(&args->values[face], cell, 0) + args->factors.rise[face] + shift) -
        backflow_density_drop(args, inflow);
    const real excess = 2 * on_face - moments[M_RHO];
    const real density_ratio = (1 + moments[M_RHO]) / (1 + excess);
    moments[M_RHO] = excess;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        moments[M_X + axis] *=
            axis != normal && inflow > 0 ? density_ratio / (1 + 6 * inflow) : density_ratio;
    const real shear_share = backflow_shear_share(args, inflow);
    UNROLL
    for (int k = M_XY; k < MOMENTS; k++)
        moments[k] *= shear_share;
    state_amend(state, moments);
}

/* Fills the ghost cell behind one cell of the slip or pressure face args->face. */
KERNEL_INLINE void fill_ghost_cell(const BoundaryArgs *args, Cell place)
{
    const FieldView *field = &args->step.from;
    const Cell cell = range_cell(&args->step.part, place);
    const int face = args->face;
    if (!view_stores(field, cell))
        return;
    real state[STATE_NUMBERS];
    state_load(&args->step.quantiser, cell_at(field, cell), field->component_stride, state);
    if (args->step.physics.slip_faces & 1U << face)
        ghost_of_slip(args, state);
    else
        ghost_of_pressure(args, cell, state);
    const ptrdiff_t ghost = view_place(field, cell) + face_sign(face) * field->stride[face / 2];
    state_store(&args->step.quantiser, (Word *)field->data + view_locate(field, ghost),
                field->component_stride, state);
}
