/* The scalars' step in a cell with fluid on all sides. Like the lattice's bulk update it needs no
 * mask: NaN stays where it is, and the cells that it spoils are worked out again by border.h. */
#pragma once

#include "kernels/transport/face_flux.h"
#include "kernels/transport/fair_sum.h"

/* The most that leaves a step bounded, beside the largest molecular diffusivity and speed. */
#define MAX_EDDY_DIFFUSIVITY 0.02

/* The eddy diffusivity of Smagorinsky's model, from the stress that a cell stores. */
KERNEL_INLINE real cell_eddy_diffusivity(const TransportArgs *args, const Word *cell)
{
    real moments[MOMENTS];
    cell_moments(&args->quantiser, cell, args->states.component_stride, moments);
    const real *s = moments + M_XX;
    const real squared =
        s[0] * s[0] + s[1] * s[1] + s[2] * s[2] + 2 * (s[3] * s[3] + s[4] * s[4] + s[5] * s[5]);
    const real eddy =
        real_smaller(REAL(MAX_EDDY_DIFFUSIVITY), args->eddy_per_stress * REAL_SQRT(squared));
    return isnan(moments[M_RHO]) ? NAN : eddy;
}

/* Stores the next values of the carrier and of one scalar in a whole cell, from the present ones.
 */
KERNEL_INLINE void bulk_store(const TransportArgs *args, real carrier, real value, real *next,
                              int scalar, Gain gain, uint32_t seed)
{
    carrier += args->share * gain.mass;
    next[CARRIER] = carrier;
    next[(FIRST_SCALAR + scalar) * args->now.component_stride] =
        fair_sum(value, args->share * gain.amount / (1 + carrier), seed);
}

/* Stores a cell's next eddy diffusivity. */
KERNEL_INLINE void eddy_store(const TransportArgs *args, Cell cell)
{
    ((real *)args->next)[view_offset(&args->now, cell) +
                         args->eddy_component * args->now.component_stride] =
        cell_eddy_diffusivity(args, cell_at(&args->states, cell));
}

/* Takes one step in one cell. */
KERNEL_INLINE void carry_cell(const TransportArgs *args, Cell cell)
{
    const ptrdiff_t offset = view_offset(&args->now, cell);
    const real *now = (const real *)args->now.data + offset;
    const Neighbourhood near = neighbourhood_of(args, cell);
    for (int scalar = 0; scalar < args->scalars; scalar++) {
        Gain gain = {0, 0};
        UNROLL
        for (int face = 0; face < FACES; face++)
            if (!axis_is_flat(args, face / 2)) {
                const FaceCells cells = face_cells(&near, face);
                face_add_gain(args, &cells, face, 0, scalar, 1, 1, &gain);
            }
        bulk_store(args, now[CARRIER], now[(FIRST_SCALAR + scalar) * args->now.component_stride],
                   (real *)args->next + offset, scalar, gain, fair_seed(&args->rounding, cell));
    }
    if (args->eddy_component)
        eddy_store(args, cell);
}

/* The sides of a launch over a part of a view, which in sparse storage is all of it. */
KERNEL_INLINE Cell part_launch(const FieldView *view, const CellRange *part)
{
    const Cell sides = {{part->end[0] - part->begin[0], part->end[1] - part->begin[1],
                         part->end[2] - part->begin[2]}};
    return view_is_sparse(view) ? view_launch(view) : sides;
}

/* Turns a place in a launch over part_launch into its cell. False if it has none. */
KERNEL_INLINE bool part_visit(const FieldView *view, const CellRange *part, Cell *place)
{
    if (view_is_sparse(view))
        return view_visit(view, place);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        place->at[axis] += part->begin[axis];
    return true;
}

/* Takes one step in one cell of a launch over part_launch. */
KERNEL_INLINE void carry_place(const TransportArgs *args, Cell place)
{
    if (part_visit(&args->now, &args->part, &place))
        carry_cell(args, place);
}
