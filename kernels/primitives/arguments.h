/* What host code passes to the primitives' kernels. Every pointer is to the device's memory. */
#pragma once

#include "kernels/primitives/view.h"

/* A queue of work on a device; NULL is the default one. A CPU works at once, and ignores it. */
typedef struct StreamHandle *Stream;

/* A CUDA graph: a GPU's recorded work, which can be queued whole any number of times. */
typedef struct GraphHandle *Graph;

/* A list is launched as a box of {LIST_ROW, pieces(count, LIST_ROW), 1} cells. */
enum { LIST_ROW = 64 };
#define LIST_CELLS(count) ((const int[3]){LIST_ROW, pieces(count, LIST_ROW), 1})

/* The index in a list of a place in a launch over LIST_CELLS. */
KERNEL_INLINE int list_index(Cell place)
{
    return place.at[1] * LIST_ROW + place.at[0];
}

/* The sides of a launch over a view's cells, which leaves out most solid ones if it can. The kernel
 * must begin with view_visit. */
KERNEL_INLINE Cell view_launch(const FieldView *view)
{
    const Cell listed = {{LIST_ROW, view->list.slots / LIST_ROW, 1}},
               all = {{view->cells[0], view->cells[1], view->cells[2]}};
    return view->list.cells ? listed : all;
}

/* Turns a place in a launch over view_launch into its cell. False if it has none. */
KERNEL_INLINE bool view_visit(const FieldView *view, Cell *place)
{
    if (!view_is_sparse(view) || !view->list.cells)
        return true;
    const ListedCell listed = view->list.cells[list_index(*place)];
    *place = listed_cell(listed);
    return listed != NOT_LISTED;
}

/* Numbers at arbitrary places: item i has its component k at data[offset of i + k * stride]. */
typedef struct {
    void *data;
    int component_stride;
} Items;

/* Sources sorted into groups by their destination. */
typedef struct {
    int count;
    const int64_t *destination; /* of each group */
    const int *start;           /* where each group begins in `source`, and where the last ends */
    const int64_t *source;
    const bool *adds; /* the group adds to what its destination holds */
} Groups;

typedef struct {
    Groups groups;
    Items from, to;
    int components;
} GroupArgs;

/* A copy between the cells of a view and a dense array [z][y][x][component]. */
typedef struct {
    FieldView field;
    void *dense;
    bool into_field;
    int components;
} TransferArgs;

/* Sets a list of numbers to a share of the way from one list to another. */
typedef struct {
    const void *first, *second;
    void *result;
    double share;
    int count;
} BlendArgs;

/* Turns the first component x of each of a view's cells into factor x + shift. */
typedef struct {
    FieldView field;
    double factor, shift;
} AffineArgs;
