/* The mass that interpolated bounce-back would lose, and how it returns to the fluid.
 *
 * Flow along an oblique wall passes through the cut links: it leaves some cells and enters others
 * nearby. Giving each cell its own loss back at once blocks that way, which is an error of first
 * order. So with resolved walls a cell holds its loss, shares what it holds with the cells beside
 * it on the same wall, and releases a little in each step. The losses of neighbours then cancel,
 * and the fluid gets back only what a stretch of the wall has lost. */
#pragma once

#include "kernels/boundary/site.h"

/* The shares of held mass that pass to a neighbour, and to the fluid, in a step. Losses cancel over
 * the root of their ratio, in cells. */
#define HELD_SHARING 0.125
#define HELD_RELEASE (1.0 / 128)

/* Whether one of a site's links passes through a face of the box that is not periodic. */
KERNEL_INLINE bool site_leaves_box(const Site *site, int link)
{
    const StepPhysics *physics = &site->args->step.physics;
    return site_meets(site, link, physics_reflecting_faces(physics) | physics_ghost_faces(physics));
}

/* The mask of the axial links to the fluid cells that have a solid neighbour in common with the
 * site. Those cells find the same of the site, so what one gives, the other takes. */
KERNEL_INLINE unsigned site_wall_neighbours(const Site *site)
{
    unsigned shared = 0, open = 0;
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        if (site_leaves_box(site, link))
            continue;
        if (!site_is_cut(site, link))
            open |= 1U << link;
        else if (cell_is_solid(site_neighbour(site, link)))
            for (int side = 0; side < FACES; side++)
                if (link < XP_YP ? !link_velocity(link, side / 2) : link_faces(link) & 1U << side)
                    shared |= 1U << face_link(side);
    }
    return shared & open;
}

/* The mass that the cell at a link's far end holds; the site for REST. */
KERNEL_INLINE real site_held_mass(const Site *site, int link)
{
    real state[STATE_NUMBERS];
    site_state(site, link, state);
    return state_held_mass(state);
}

/* Returns the mass that a site holds after a step, and turns *lost, its loss in that step, into
 * what the fluid gets back. In q16 the held mass must fit into a stress's range. */
KERNEL_INLINE real site_hold_mass(const Site *site, real *lost)
{
    const real own = site_held_mass(site, REST);
    const unsigned neighbours = site_wall_neighbours(site);
    real shared = 0;
    UNROLL
    for (int link = 0; link < XP_YP; link++)
        if (neighbours & 1U << link)
            shared += site_held_mass(site, link) - own;
    const real total = own + (*lost + REAL(HELD_SHARING) * shared);
    const real room = site->args->step.quantiser.limit[RANGE_STRESS] / 4;
    real held = total * REAL(1 - HELD_RELEASE);
    if (room > 0 && REAL_ABS(held) > room)
        held = held > 0 ? room : -room;
    *lost = total - held;
    return held;
}
