/* The D3Q19 lattice: eighteen links to the neighbours across faces and edges, and rest. */
#pragma once

#include "kernels/primitives/portable.h"

/* Opposite links are adjacent. P is plus and M is minus. */
// clang-format off
enum {
    XP, XM, YP, YM, ZP, ZM,
    XP_YP, XM_YM, XP_YM, XM_YP,
    XP_ZP, XM_ZM, XP_ZM, XM_ZP,
    YP_ZP, YM_ZM, YP_ZM, YM_ZP,
    REST, POPULATIONS, LINKS = REST
};
// clang-format on

/* The mask of the links that leave a cell through a face: -x, +x, -y, +y, -z or +z. */
KERNEL_INLINE unsigned face_links(int face)
{
    return face == 0   ? 1 << XM | 1 << XM_YM | 1 << XM_YP | 1 << XM_ZM | 1 << XM_ZP
           : face == 1 ? 1 << XP | 1 << XP_YP | 1 << XP_YM | 1 << XP_ZP | 1 << XP_ZM
           : face == 2 ? 1 << YM | 1 << XM_YM | 1 << XP_YM | 1 << YM_ZM | 1 << YM_ZP
           : face == 3 ? 1 << YP | 1 << XP_YP | 1 << XM_YP | 1 << YP_ZP | 1 << YP_ZM
           : face == 4 ? 1 << ZM | 1 << XM_ZM | 1 << XP_ZM | 1 << YM_ZM | 1 << YP_ZM
                       : 1 << ZP | 1 << XP_ZP | 1 << XM_ZP | 1 << YP_ZP | 1 << YM_ZP;
}

/* One component of a link's lattice velocity c: -1, 0 or 1. A GPU would wait for a table. */
KERNEL_INLINE int link_velocity(int link, int axis)
{
    return (int)(face_links(2 * axis + 1) >> link & 1) - (int)(face_links(2 * axis) >> link & 1);
}

enum { ALL_LINKS = (1 << LINKS) - 1, AXIAL_LINKS = (1 << XP_YP) - 1 };

/* Visits the links in a mask, in order. Work that only some links need goes in such a loop: when
 * unrolled, it outgrows a GPU's cache of instructions. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define FOR_LINKS(link, mask)                                                                      \
    for (int link##_left = (int)(mask), link = 0;                                                  \
         link##_left && (link = lowest_bit((unsigned)link##_left), true);                          \
         link##_left &= link##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

/* The link that points the other way. Not for REST. */
KERNEL_INLINE int link_opposite(int link)
{
    return link ^ 1;
}

/* A link's lattice weight w. */
KERNEL_INLINE double link_weight(int link)
{
    return link == REST ? 1.0 / 3 : link < XP_YP ? 1.0 / 18 : 1.0 / 36;
}

/* The faces of its cell that a link leaves through, as a mask. */
KERNEL_INLINE unsigned link_faces(int link)
{
    unsigned faces = 0;
    UNROLL
    for (int face = 0; face < 6; face++)
        faces |= (face_links(face) >> link & 1) << face;
    return faces;
}

/* The mask of the links that leave a cell through any face in the mask `faces`. */
KERNEL_INLINE unsigned faces_links(unsigned faces)
{
    unsigned links = 0;
    UNROLL
    for (int face = 0; face < 6; face++)
        links |= faces & 1U << face ? face_links(face) : 0;
    return links;
}

/* The face that a link leaves through on an axis that it moves along. */
KERNEL_INLINE int link_face(int link, int axis)
{
    return 2 * axis + (link_velocity(link, axis) > 0);
}

/* The axial link that leaves through a face. */
KERNEL_INLINE int face_link(int face)
{
    return face ^ 1;
}

/* The mask of the axial links that leave through the faces in a mask. */
KERNEL_INLINE unsigned faces_axial_links(unsigned faces)
{
    return (faces & 0x15) << 1 | (faces & 0x2A) >> 1;
}

/* The axial link that is a link's part along an axis. */
KERNEL_INLINE int link_along(int link, int axis)
{
    return face_link(link_face(link, axis));
}

/* The lower axis of a coordinate plane. The planes xy, xz and yz are numbered 0, 1 and 2. */
KERNEL_INLINE int plane_first_axis(int plane)
{
    return plane / 2;
}

/* The higher axis of the coordinate plane xy, xz or yz, numbered 0, 1 or 2. */
KERNEL_INLINE int plane_second_axis(int plane)
{
    return plane == 0 ? 1 : 2;
}

/* The mirror image of a link in a plane normal to `axis`. */
KERNEL_INLINE int link_mirrored(int link, int axis)
{
    if (!link_velocity(link, axis))
        return link;
    if (link < XP_YP)
        return link_opposite(link);
    const int diagonal = link - XP_YP;
    return XP_YP + (diagonal ^ (axis == plane_first_axis(diagonal / 4) ? 3 : 2));
}
