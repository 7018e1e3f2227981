/* The temperature's step in a solid that conducts.
 *
 * A solid's temperature may change by less than its last digit in a step. So a cell keeps what
 * rounding has lost, in the place of the carrier, and adds it to the next change (Kahan 1965).
 *
 * A solid that only has to reach its steady state keeps a rate of change there instead, of which
 * each step repeats the share `inertia` (Nesterov 1983). It then settles in about the root of the
 * steps that plain diffusion would take. */
#pragma once

#include "kernels/transport/border.h"

/* Adds `change` to a solid's temperature, with what earlier sums have lost. */
KERNEL_INLINE void conductor_warm(const real *now, real *next, int stride, real change)
{
    const real before = now[FIRST_SCALAR * stride], rise = change + now[CARRIER];
    const real after = before + rise;
    next[FIRST_SCALAR * stride] = after;
    next[CARRIER] = rise - (after - before);
}

/* Takes one step in one of the listed solid cells. */
KERNEL_INLINE void conductor_cell(const BorderArgs *args, Cell place)
{
    if (list_index(place) >= args->count)
        return;
    const BorderCell *cell = &args->cells[list_index(place)];
    const TransportArgs *step = &args->step;
    const int stride = step->now.component_stride;
    const ptrdiff_t offset = view_offset(&step->now, cell->cell);
    const real *now = (const real *)step->now.data + offset, own = now[FIRST_SCALAR * stride];
    real heat = step->diffusivity[0] * closed_faces_heat(step, cell, own) +
                REAL(args->time_step * cell->power);
    for (int i = 0; i < cell->contacts; i++)
        heat -= ((const real *)args->contacts_in)[cell->first_contact + i];
    const WallState no_wall = {0, 0, 0};
    for (int i = 0; i < cell->links; i++) {
        const LinkTerms terms =
            link_terms(args, cell, &args->links[cell->first_link + i], &no_wall, 0, own, 0);
        heat += terms.conductance * (terms.outer - own) + terms.source;
        link_record(args, cell, i, 0, &terms, 0, own, 0);
    }
    if (args->temperatures)
        args->temperatures[list_index(place)] = own;
    real *next = (real *)step->next + offset;
    const real change = step->share * heat / cell->capacity;
    if (cell->inertia == 0) {
        conductor_warm(now, next, stride, change);
        return;
    }
    const real rate = cell->inertia * now[CARRIER] + change,
               aim = own + (change + cell->inertia * rate);
    const real bounded = real_smaller(REAL(args->highest), real_larger(aim, REAL(args->lowest)));
    next[FIRST_SCALAR * stride] = bounded;
    next[CARRIER] = bounded == aim ? rate : 0;
}
