/* The step in its plainest form, which the tests hold the marching steps against: each cell
 * rebuilds what every neighbour sends it. */
#pragma once

#include "kernels/lbm/step.h"

KERNEL_INLINE real gather_sent(const FieldView *from, Cell cell, int link)
{
    real state[MOMENTS], f[POPULATIONS];
    state_load((const real *)from->data + view_offset(from, cell), from->component_stride, state);
    state_populations(state, f);
    return f[link];
}

KERNEL_INLINE real gather_arriving(const Step *step, Cell cell, int link)
{
    if (link == REST)
        return gather_sent(&step->from, cell, link);

    const int back = link_opposite(link);
    unsigned met = 0;
    Cell source;
    for (int axis = 0; axis < 3; axis++) {
        met |= step_walls_at(step, axis, cell.at[axis]) & link_faces(back);
        source.at[axis] = view_layer(&step->from, axis, cell.at[axis] - link_velocity(link, axis));
    }
    if (!met)
        return gather_sent(&step->from, source, link);

    const real leaving = gather_sent(&step->from, cell, back);
    for (int face = 0; face < FACES; face++)
        if (met == 1U << face)
            return leaving + step->walls.push[face][back];
    return leaving; /* the edge between two walls rests */
}

KERNEL_INLINE void gather_step_cell(const StepArgs *args, Cell cell)
{
    const Step step = step_from(args);
    real sums[MOMENTS] = {0}, state[MOMENTS];
    for (int link = 0; link < POPULATIONS; link++)
        sums_add(sums, link, gather_arriving(&step, cell, link));
    cumulant_collide(&step.collision, sums, state);
    state_store(step.to + view_offset(&step.from, cell), step.from.component_stride, state);
}
