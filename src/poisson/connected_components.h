/* Connected components of one rank's fluid, by union-find over spans of cells along x.
 *
 * To find what percolates along an axis, each span also has a winding number, which rises by one
 * across the box's upper face on that axis. A component percolates if it would need two winding
 * numbers at once. */
#pragma once

#include "face_masks.h"

enum { STRIP_MAX_CELLS = 256 };

/* The labels of fluid that percolates, and of other fluid that reaches a fixed face. */
enum { THROUGH = -2, ANCHORED = -1 };
enum { NO_AXIS = -1 };

typedef struct {
    Cell first;
    int cells;
    int parent, label; /* the label counts only at a root */
    int winding;       /* over its parent's; at a root, relative to all that share its label */
} RowSpan;

typedef struct {
    const PoissonOptions *options;
    const FaceMasks *face_masks;
    const FieldView *field;
    int axis;           /* along which windings rise, or NO_AXIS */
    unsigned box_faces; /* the patch's faces that are faces of the whole box */
    GArray *spans;
    int *first_span;          /* of each row, and the end of the last */
    GArray *crossings[FACES]; /* the span at each open face with another rank behind it */
} Labelling;

typedef struct {
    int label, winding;
} ComponentLabel;

/* Cuts this rank's fluid into spans, and unites those that touch. The caller has filled in the
 * options, the masks, the field and the axis, and frees the result with labelling_clear. */
void spans_unite(Labelling *labelling);

/* Frees the arrays that spans_unite allocated. */
void labelling_clear(Labelling *labelling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labelling, labelling_clear)

/* The span with this index, which the labelling goes on owning. */
static inline RowSpan *span_at(const Labelling *labelling, int index)
{
    return &g_array_index(labelling->spans, RowSpan, index);
}

/* The root span of a span's component. The search shortens the path to the root. */
RowSpan *span_root(const Labelling *labelling, RowSpan *span);

/* The label and the winding that a span implies for the fluid behind one of its faces. `leaves`
 * says that the face is one of the patch's. */
ComponentLabel span_label_behind(const Labelling *labelling, RowSpan *span, int face, bool leaves);

/* Merges the label that a neighbour offers into a span's component: the lower label wins, and two
 * windings of one label make it THROUGH. Returns whether the component's label changed. */
bool span_merge_label(const Labelling *labelling, RowSpan *span, ComponentLabel offered);
