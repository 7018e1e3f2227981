/* A field as kernels see it: where its numbers are, without owning them. */
#pragma once

#include "kernels/primitives/list_view.h"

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
    void *data; /* the first component of cell (0, 0, 0), or in sparse storage of the first slot */
    int cells[3];
    bool wraps[3];       /* the axis closes on itself; otherwise it ends in ghost cells */
    ptrdiff_t stride[3]; /* in places, between neighbouring cells; a dense place is a number */
    int component_stride;
    ListView list;
} FieldView;

/* Whether a view is of sparse storage. Kernels that never get one are compiled without the test. */
KERNEL_INLINE bool view_is_sparse(const FieldView *view)
{
#ifdef DENSE_FIELDS
    (void)view;
    return false;
#else
    return view->list.map != NULL;
#endif
}

/* A cell's place, counted from the view's first cell. In dense storage that is its offset. */
KERNEL_INLINE ptrdiff_t view_place(const FieldView *view, Cell cell)
{
    return cell.at[0] * view->stride[0] + cell.at[1] * view->stride[1] +
           cell.at[2] * view->stride[2];
}

/* The offset from view->data of the first component at a place, in numbers. */
KERNEL_INLINE ptrdiff_t view_locate(const FieldView *view, ptrdiff_t place)
{
    return view_is_sparse(view) ? list_offset(&view->list, list_slot(&view->list, place)) : place;
}

/* The offset of a cell's first component from view->data, in numbers. */
KERNEL_INLINE ptrdiff_t view_offset(const FieldView *view, Cell cell)
{
    return view_locate(view, view_place(view, cell));
}

/* Whether a cell has numbers of its own, which may be written. A sparse solid cell has none. */
KERNEL_INLINE bool view_stores(const FieldView *view, Cell cell)
{
    return !view_is_sparse(view) || list_slot(&view->list, view_place(view, cell)) != SOLID_SLOT;
}

/* The cell that a ListedCell stands for. */
KERNEL_INLINE Cell listed_cell(ListedCell listed)
{
    const Cell cell = {{listed_index(listed, 0), listed_index(listed, 1), listed_index(listed, 2)}};
    return cell;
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

/* The mask of the faces of the axes that wrap. */
KERNEL_INLINE unsigned view_wrapped_faces(const FieldView *view)
{
    return (view->wraps[0] ? 3U << X_MIN : 0) | (view->wraps[1] ? 3U << Y_MIN : 0) |
           (view->wraps[2] ? 3U << Z_MIN : 0);
}

/* The places from a cell to its neighbour behind a face, wrapping if the axis does. */
KERNEL_INLINE ptrdiff_t view_step(const FieldView *view, Cell cell, int face)
{
    const int axis = face / 2, last = view->cells[axis] - 1;
    const bool turns = view->wraps[axis] && cell.at[axis] == (face % 2 ? last : 0);
    return face_sign(face) * (turns ? -last * view->stride[axis] : view->stride[axis]);
}

/* The offset from view->data of a cell's neighbour behind a face, in numbers. */
KERNEL_INLINE ptrdiff_t view_offset_behind(const FieldView *view, Cell cell, int face)
{
    return view_locate(view, view_place(view, cell) + view_step(view, cell, face));
}

/* A cell's index in a dense array of the view's shape, x fastest. */
KERNEL_INLINE int64_t view_index(const FieldView *view, Cell cell)
{
    return ((int64_t)cell.at[2] * view->cells[1] + cell.at[1]) * view->cells[0] + cell.at[0];
}
