/* The velocity with which a modelled wall slips, and its gradient along the wall. Both come from a
 * wall cell and its ring: the neighbours farther from the wall, weighted by 6 w c.n. The ring's
 * centre lies on the normal, since the sum of w (c.n) c over those links is n / 6. */
#pragma once

#include "kernels/boundary/site.h"
#include "kernels/primitives/vector.h"

typedef struct {
    real slip[3];        /* along the wall, at the stencil's slip_height */
    real gradient[3][3]; /* of each component, along the wall; zero on the box's walls */
} SlipFlow;

/* Weighted sums over a ring. With t the part of a link along the wall, and du the far end's
 * velocity less the cell's, they are of du, (c.n) t, t t and du t. */
typedef struct {
    real slope[3], lean[3], spread[3][3], shear[3][3];
} RingSums;

KERNEL_INLINE void ring_add(RingSums *ring, int link, const real c[3], const real normal[3],
                            const real rise[3], bool with_gradient)
{
    const real height = real_dot(c, normal), weight = REAL(6 * link_weight(link)) * height;
    UNROLL
    for (int a = 0; a < 3; a++)
        ring->slope[a] += weight * rise[a];
    if (!with_gradient)
        return;
    real along[3];
    UNROLL
    for (int a = 0; a < 3; a++)
        along[a] = c[a] - height * normal[a];
    UNROLL
    for (int b = 0; b < 3; b++) {
        const real arm = weight * along[b];
        ring->lean[b] += arm * height;
        UNROLL
        for (int a = 0; a < 3; a++) {
            ring->spread[a][b] += arm * along[a];
            ring->shear[a][b] += arm * rise[a];
        }
    }
}

/* Fits the gradient by least squares, which is blind to a velocity that alternates from cell to
 * cell. A one-sided difference would make that mode grow. The normal completes the matrix, and a
 * small diagonal keeps it regular where walls hide much of the ring. */
KERNEL_INLINE void ring_gradient(const RingSums *ring, const real normal[3], real gradient[3][3])
{
    real matrix[3][3], adjugate[3][3];
    UNROLL
    for (int k = 0; k < 9; k++)
        matrix[k / 3][k % 3] = ring->spread[k / 3][k % 3] + normal[k / 3] * normal[k % 3] +
                               (k / 3 == k % 3 ? REAL(0.01) : 0);
    UNROLL
    for (int a = 0; a < 3; a++)
        real_cross(matrix[(a + 1) % 3], matrix[(a + 2) % 3], adjugate[a]);
    const real scale = 1 / real_dot(matrix[0], adjugate[0]);
    UNROLL
    for (int k = 0; k < 9; k++)
        gradient[k / 3][k % 3] =
            scale * (real_dot(ring->shear[k / 3], adjugate[k % 3]) -
                     ring->slope[k / 3] * real_dot(ring->lean, adjugate[k % 3]));
}

KERNEL_INLINE SlipFlow slip_flow(const Site *site, const real normal[3], const WallStencil *stencil)
{
    SlipFlow flow = {{0}, {{0}}};
    RingSums ring = {{0}, {0}, {{0}}, {{0}}};
    site_velocity(site, REST, flow.slip);
    unsigned outwards = 0;
    UNROLL
    for (int link = 0; link < LINKS; link++)
        outwards |= link_dot(link, normal) > 0 ? 1U << link : 0;
    FOR_LINKS (link, outwards & site_open_links(site)) {
        real c[3], rise[3];
        link_vector(link, c);
        site_velocity(site, link, rise);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            rise[axis] -= flow.slip[axis];
        ring_add(&ring, link, c, normal, rise, site->fraction != NULL);
    }
    if (site->fraction)
        ring_gradient(&ring, normal, flow.gradient);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        flow.slip[axis] += ring.slope[axis] * (stencil->slip_height - stencil->distance);
    remove_normal_part(normal, flow.slip);
    return flow;
}
