/* The finest level's operator in double precision, for a pencil: a few cells along z at once. The
 * cells share their index arithmetic and their neighbours along z, and their loads are under way
 * together. */
#pragma once

#include "kernels/poisson/operator.h"

/* The cells of sparse storage form no pencils. */
#ifdef DENSE_FIELDS
enum { PENCIL_CELLS = 8 };
#else
enum { PENCIL_CELLS = 1 };
#endif

#define FOR_PENCIL(k)                                                                              \
    UNROLL                                                                                         \
    for (int(k) = 0; (k) < PENCIL_CELLS; (k)++)

/* The number of cells in the pencil at a place in a launch over pencils. */
KERNEL_INLINE int pencil_count(const FieldView *view, Cell place)
{
    return int_min(view->cells[2] - place.at[2] * PENCIL_CELLS, PENCIL_CELLS);
}

/* Cell k of a pencil. Beyond pencil_count the last cell repeats, so that every k can be read. */
KERNEL_INLINE Cell pencil_cell(const FieldView *view, Cell place, int k)
{
    place.at[2] = int_min(place.at[2] * PENCIL_CELLS + k, view->cells[2] - 1);
    return place;
}

/* Reads one pencil of a field of doubles. */
KERNEL_INLINE void pencil_read(const FieldView *view, Cell place, double values[PENCIL_CELLS])
{
    FOR_PENCIL (k)
        values[k] = *double_at(view, pencil_cell(view, place, k));
}

/* Writes one pencil of a field of doubles. */
KERNEL_INLINE void pencil_write(const FieldView *view, Cell place,
                                const double values[PENCIL_CELLS])
{
    FOR_PENCIL (k)
        if (k < pencil_count(view, place))
            *double_at(view, pencil_cell(view, place, k)) = values[k];
}

/* The number at an offset in a field of doubles or of floats. */
KERNEL_INLINE double number_at(const FieldView *view, bool of_doubles, ptrdiff_t offset)
{
    return of_doubles ? ((const double *)view->data)[offset] : ((const float *)view->data)[offset];
}

typedef struct {
    double own[PENCIL_CELLS], image[PENCIL_CELLS]; /* x and A x */
} Pencil;

/* Gives x and A x in one pencil, for a field x of doubles or of floats. The loads that no other
 * thread shares are started first. */
KERNEL_INLINE Pencil pencil_apply(const LevelView *level, const FieldView *x, bool of_doubles,
                                  Cell place)
{
    double line[PENCIL_CELLS + 2];
    unsigned open[PENCIL_CELLS];
    FOR_PENCIL (k)
        open[k] = finest_face_masks(level, pencil_cell(x, place, k));
    UNROLL
    for (int k = 0; k < PENCIL_CELLS + 2; k++) {
        Cell cell = place;
        cell.at[2] = view_layer(x, 2, int_min(place.at[2] * PENCIL_CELLS + k - 1, x->cells[2]));
        line[k] = number_at(x, of_doubles, view_offset(x, cell));
    }
    Pencil pencil;
    FOR_PENCIL (k) {
        const Cell cell = pencil_cell(x, place, k);
        const unsigned fixed = open[k] & level->fixed_faces & view_faces_of(x, cell);
        pencil.own[k] = line[k + 1];
        pencil.image[k] = 0;
        UNROLL
        for (int face = 0; face < FACES; face++) {
            const double behind = face >= Z_MIN
                                      ? line[k + 1 + face_sign(face)]
                                      : number_at(x, of_doubles, view_offset_behind(x, cell, face));
            /* A product, since a choice would make the load wait for the mask. */
            pencil.image[k] += (open[k] & 1U << face ? 1.0 : 0.0) * (pencil.own[k] - behind);
            if (fixed & 1U << face)
                pencil.image[k] += pencil.own[k];
        }
    }
    return pencil;
}
