/* Bodies for the tests, and the checks that every body's voxels must pass. */
#pragma once

#include "meshes.h"

static const Space CLOSED = {.cells = {16, 16, 16}};
static const Space PERIODIC = {.cells = {16, 16, 16}, .periodic = {true, true, true}};

static inline BodyOptions box(const double min[3], const double max[3])
{
    return (BodyOptions){
        .type = BODY_BOX, .min = {min[0], min[1], min[2]}, .max = {max[0], max[1], max[2]}};
}

static inline BodyOptions sphere(const double at[3], double radius)
{
    return (BodyOptions){.type = BODY_SPHERE, .center = {at[0], at[1], at[2]}, .radius = radius};
}

static inline BodyOptions cylinder(const double from[3], const double to[3], double radius)
{
    return (BodyOptions){.type = BODY_CYLINDER,
                         .from = {from[0], from[1], from[2]},
                         .to = {to[0], to[1], to[2]},
                         .radius = radius};
}

/* A surface of revolution about the line y = z = 8, through points (x, radius). */
static inline StlFacets *lathe(double (*outline)[2], int count)
{
    enum { SIDES = 32 };
    StlFacets *faces = stl_facets_new();
    for (int i = 0; i < (count - 1) * SIDES; i++) {
        double corners[4][3];
        for (int k = 0; k < 4; k++) {
            const double *point = outline[i / SIDES + k / 2];
            const double angle = 2 * G_PI * (i % SIDES + (k == 1 || k == 2)) / SIDES;
            memcpy(corners[k], XYZ(point[0], 8 + point[1] * cos(angle), 8 + point[1] * sin(angle)),
                   sizeof corners[k]);
        }
        add_quad(faces, corners);
    }
    return faces;
}

static inline StlFacets *ball(void)
{
    double outline[13][2];
    for (int i = 0; i <= 12; i++) {
        outline[i][0] = 8 - 6.3 * cos(G_PI * i / 12);
        outline[i][1] = 6.3 * sin(G_PI * i / 12);
    }
    return lathe(outline, 13);
}

static inline int compare_cells(const void *left, const void *right)
{
    const int *a = left, *b = right;
    return a[2] != b[2] ? a[2] - b[2] : a[1] != b[1] ? a[1] - b[1] : a[0] - b[0];
}

static inline const CutCell *cut_at(const Voxels *voxels, const int cell[3])
{
    static const CutCell whole;
    const GArray *cuts = voxels->cuts;
    const CutCell *cut =
        cuts->len ? bsearch(cell, cuts->data, cuts->len, sizeof(CutCell), compare_cells) : NULL;
    return cut ? cut : &whole;
}

#define CELL(x, y, z) ((const int[3]){x, y, z})

/* False beyond a face that is not periodic. */
static inline bool neighbour(Space space, const int cell[3], int link, int other[3])
{
    bool exists = true;
    for (int axis = 0; axis < 3; axis++) {
        const int x = cell[axis] + link_velocity(link, axis);
        other[axis] = (x + space.cells[axis]) % space.cells[axis];
        exists &= space.periodic[axis] || other[axis] == x;
    }
    return exists;
}

static inline void assert_links_agree(Space space, const Voxels *voxels)
{
    for (int i = 0, cell[3], other[3]; i < (int)box_volume(&voxels->box); i++) {
        box_cell(&voxels->box, i, cell);
        const CutCell *cut = cut_at(voxels, cell);
        for (int link = 0; link < LINKS; link++) {
            const double fraction = cut->fraction[link];
            assert_near(fraction, 0.5, 0.5);
            if (voxels->body[i]) {
                assert_false(cut->body[link]);
            } else if (!neighbour(space, cell, link, other)) {
                assert_true(fraction <= 0.5);
            } else if (voxels->body[box_index(&voxels->box, other)]) {
                assert_true(cut->body[link]);
            } else {
                const CutCell *far = cut_at(voxels, other);
                assert_int_equal(!cut->body[link], !far->body[link_opposite(link)]);
                assert_true(fraction + far->fraction[link_opposite(link)] < 1 + 1e-6);
            }
        }
    }
}

static inline Voxels checked(Space space, BodyOptions body)
{
    Voxels voxels = voxelise(space, &body, 1);
    assert_links_agree(space, &voxels);
    return voxels;
}

static inline void assert_alike(Space space, BodyOptions a, BodyOptions b)
{
    g_auto(Voxels) left = checked(space, a);
    g_auto(Voxels) right = checked(space, b);
    assert_same_voxels(&left, &right, 1e-6);
}
