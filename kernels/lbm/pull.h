/* Streaming for the population scheme's tuned steps. A cell pulls each population from the
 * neighbour that sent it, or takes back its own where a wall blocks the link half-way. */
#pragma once

#include "kernels/lbm/state.h"
#include "kernels/lbm/step.h"

/* The offsets from a cell to its neighbours before and after it along each axis. */
typedef struct {
    ptrdiff_t behind[FACES];
} Surround;

/* The offsets from a cell to its six neighbours, allowing for axes that wrap. */
KERNEL_INLINE Surround surround_of(const FieldView *view, Cell cell)
{
    Surround surround;
    UNROLL
    for (int face = 0; face < FACES; face++)
        surround.behind[face] = view_step(view, cell, face);
    return surround;
}

/* The offset from a cell to the population that streams in against an uncut `link`. */
KERNEL_INLINE ptrdiff_t pull_offset(const Surround *surround, int component_stride, int link)
{
    ptrdiff_t offset = link_opposite(link) * component_stride;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (link_velocity(link, axis))
            offset += surround->behind[link_face(link, axis)];
    return offset;
}

/* The address of a cell's cut mask; see CUT_SOLID. */
KERNEL_INLINE const uint32_t *pull_cuts(const Step *step, Cell cell)
{
    return (const uint32_t *)step->cuts.data + view_place(&step->cuts, cell);
}

/* Adds the momentum of the moving walls in `touched` to the populations f that they bounced back,
 * which lie `stride` apart. A link in the mask `cuts` meets a body first, and gets none. */
KERNEL_INLINE void pull_push(const Walls *walls, unsigned touched, unsigned cuts, real *f,
                             int stride)
{
    UNROLL
    for (int face = 0; face < FACES; face++) {
        if (!(touched & walls->sliding & 1U << face))
            continue;
        const Reflection reflection = wall_reflection(walls, face, touched);
        UNROLL
        for (int link = 0; link < LINKS; link++)
            if (link_faces(link) & 1U << face)
                f[link_opposite(link) * stride] += cuts & 1U << link ? 0 : reflection.push[link];
    }
}
