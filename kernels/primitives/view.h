/* A field as kernels see it: where its numbers are, without owning them. */
#pragma once

#include "kernels/primitives/portable.h"

/* The faces of a box. A set of faces is a mask with these bits. */
enum { X_MIN, X_MAX, Y_MIN, Y_MAX, Z_MIN, Z_MAX, FACES };
enum { ALL_FACES = (1 << FACES) - 1 };

/* The direction of a face's outward normal along its axis: -1 or 1. */
KERNEL_INLINE int face_sign(int face)
{
    return face % 2 ? 1 : -1;
}

/* The lowest face in a mask that is not empty. */
KERNEL_INLINE int first_face(unsigned faces)
{
    return lowest_bit(faces);
}

typedef struct {
    int at[3];
} Cell;

typedef struct {
    void *data; /* the first component of cell (0, 0, 0) */
    int cells[3];
    bool wraps[3];       /* the axis closes on itself; otherwise it ends in ghost cells */
    ptrdiff_t stride[3]; /* in numbers, between neighbouring cells */
    int component_stride;
} FieldView;

/* The offset of a cell's first component from view->data, in numbers. */
KERNEL_INLINE ptrdiff_t view_offset(const FieldView *view, Cell cell)
{
    return cell.at[0] * view->stride[0] + cell.at[1] * view->stride[1] +
           cell.at[2] * view->stride[2];
}

/* Where the layer `index` of an axis is stored, for an index from -1 to the number of cells. */
KERNEL_INLINE int view_layer(const FieldView *view, int axis, int index)
{
    if (!view->wraps[axis])
        return index;
    return index < 0 ? view->cells[axis] - 1 : index == view->cells[axis] ? 0 : index;
}

/* The faces that the layer `index` of an axis touches: none, one, or both if it is the only one. */
KERNEL_INLINE unsigned view_faces_at(const FieldView *view, int axis, int index)
{
    return ((index == 0 ? 1U : 0U) | (index == view->cells[axis] - 1 ? 2U : 0U)) << 2 * axis;
}

/* The mask of the view's faces that a cell touches. */
KERNEL_INLINE unsigned view_faces_of(const FieldView *view, Cell cell)
{
    return view_faces_at(view, 0, cell.at[0]) | view_faces_at(view, 1, cell.at[1]) |
           view_faces_at(view, 2, cell.at[2]);
}

/* The offset in numbers from a cell to its neighbour behind a face, wrapping if the axis does. */
KERNEL_INLINE ptrdiff_t view_step(const FieldView *view, Cell cell, int face)
{
    const int axis = face / 2, last = view->cells[axis] - 1;
    const bool turns = view->wraps[axis] && cell.at[axis] == (face % 2 ? last : 0);
    return face_sign(face) * (turns ? -last * view->stride[axis] : view->stride[axis]);
}

/* A cell's index in a dense array of the view's shape, x fastest. */
KERNEL_INLINE int64_t view_index(const FieldView *view, Cell cell)
{
    return ((int64_t)cell.at[2] * view->cells[1] + cell.at[1]) * view->cells[0] + cell.at[0];
}
