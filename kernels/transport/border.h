/* The scalars' step in a cell of fluid beside a boundary. The boundary's conduction is implicit in
 * the cell's own value, so a wall may lie as near to the cell's centre as it likes. */
#pragma once

#include "kernels/transport/bulk.h"
#include "kernels/transport/links.h"

/* One for each face, and one for an opening. */
enum { MAX_CELL_LINKS = FACES + 1 };

/* The heat that a BorderCell's closed faces conduct into it, for a fluid's diffusivity of one. */
KERNEL_INLINE real closed_faces_heat(const TransportArgs *args, const BorderCell *cell, real own)
{
    real heat = 0;
    UNROLL
    for (int face = 0; face < FACES; face++)
        if (!(cell->open & 1U << face) && cell->conductance[face] > 0)
            heat += cell->conductance[face] *
                    (value_behind(args, cell->cell, face, FIRST_SCALAR) - own);
    return heat;
}

/* The width of the flow through an open face, which reaches to a duct's wall as far as it slips. */
KERNEL_INLINE real border_face_width(const BorderArgs *args, const BorderCell *cell,
                                     const FaceCells *cells, int face)
{
    const WallFluxAreas *areas = args->boundary.stencils.flux_areas;
    if (!areas || cell->wall_cell < 0)
        return 1;
    const FaceFlow flow = face_flow(&args->step, cells, face / 2, 0);
    return 1 + areas[cell->wall_cell].overhang[face_link(face)] *
                   duct_slip(&args->boundary, flow.velocity);
}

/* Stores one scalar's next value in a cell, and the carrier's. */
KERNEL_INLINE void border_carry(const BorderArgs *args, const BorderCell *cell,
                                const Neighbourhood *near, const WallState *wall,
                                const real *masses, int scalar)
{
    const TransportArgs *step = &args->step;
    const ptrdiff_t offset = view_offset(&step->now, cell->cell);
    const int component = (FIRST_SCALAR + scalar) * step->now.component_stride;
    const real *now = (const real *)step->now.data + offset, own = now[component];
    Gain gain = {0, 0};
    UNROLL
    for (int face = 0; face < FACES; face++)
        if (cell->open & 1U << face && !axis_is_flat(step, face / 2)) {
            const FaceCells cells = face_cells(near, face);
            face_add_gain(step, &cells, face, 0, scalar, cell->conductance[face],
                          border_face_width(args, cell, &cells, face), &gain);
        }
    if (step->has_heat && scalar == 0)
        gain.amount += step->diffusivity[0] * closed_faces_heat(step, cell, own);
    LinkTerms terms[MAX_CELL_LINKS];
    real conductance = 0;
    for (int i = 0; i < cell->links; i++) {
        terms[i] = link_terms(args, cell, &args->links[cell->first_link + i], wall, scalar, own,
                              masses[i]);
        gain.mass += masses[i];
        gain.amount += terms[i].conductance * (terms[i].outer - own) + terms[i].source +
                       masses[i] * (terms[i].carried - own);
        conductance += terms[i].conductance;
    }
    real *next = (real *)step->next + offset;
    const real carrier = now[CARRIER] + step->share * gain.mass / cell->capacity;
    const real change =
        step->share * gain.amount / (cell->capacity * (1 + carrier) + step->share * conductance);
    next[CARRIER] = carrier;
    next[component] = fair_sum(own, change, fair_seed(&step->rounding, cell->cell));
    for (int i = 0; i < cell->links; i++)
        link_record(args, cell, i, scalar, &terms[i], masses[i], own, change);
}

/* Takes one step in one of the listed cells of fluid, or holds one of a margin. */
KERNEL_INLINE void border_cell(const BorderArgs *args, Cell place)
{
    if (list_index(place) >= args->count)
        return;
    const BorderCell *cell = &args->cells[list_index(place)];
    const TransportArgs *step = &args->step;
    const int stride = step->now.component_stride;
    const ptrdiff_t offset = view_offset(&step->now, cell->cell);
    real *next = (real *)step->next + offset;
    if (cell->is_held) {
        for (int k = 0; k < FIRST_SCALAR + step->scalars + (step->eddy_component != 0); k++)
            next[k * stride] = ((const real *)step->now.data)[offset + k * stride];
        return;
    }
    WallState wall = {0, 0, 0};
    if (args->boundary.step.physics.wall_model)
        wall = border_wall_state(args, cell);
    real masses[MAX_CELL_LINKS];
    for (int i = 0; i < cell->links; i++)
        masses[i] = link_inflow(args, cell, &args->links[cell->first_link + i]);
    const Neighbourhood near = neighbourhood_of(step, cell->cell);
    for (int scalar = 0; scalar < step->scalars; scalar++)
        border_carry(args, cell, &near, &wall, masses, scalar);
    if (step->eddy_component)
        next[step->eddy_component * stride] =
            real_smaller(REAL(MAX_EDDY_DIFFUSIVITY),
                         cell_eddy_diffusivity(step, cell_at(&step->states, cell->cell)) +
                             wall.share * KARMAN * wall.friction_velocity * wall.mixing_length /
                                 TURBULENT_PRANDTL);
}
