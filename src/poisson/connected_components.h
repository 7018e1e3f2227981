/* One rank's fluid, cut into runs along x that are united where they touch.
 *
 * To find what leads along an axis, each run also has a level, which rises by one across the box's
 * upper face on that axis. Fluid leads through if it would need two levels at once. */
#pragma once

#include "openings.h"

enum { STRIP_MAX_CELLS = 256 };

/* The labels of fluid that leads through, and of other fluid that reaches a fixed face. */
enum { THROUGH = -2, ANCHORED = -1 };
enum { NO_AXIS = -1 };

typedef struct {
    Cell first;
    int cells;
    int parent, label; /* the label counts only at a root */
    int winding;       /* above its parent's; at a root, as all that share its label count it */
} Span;

typedef struct {
    const PoissonOptions *options;
    const Openings *openings;
    const FieldView *field;
    int axis;           /* along which levels rise */
    unsigned box_faces; /* those of this rank that are the whole box's */
    GArray *spans;
    int *first_span;          /* of each row, and the end of the last */
    GArray *crossings[FACES]; /* the run at each open face with another rank behind it */
} Labelling;

typedef struct {
    int label, winding;
} ComponentLabel;

/* The caller has filled in the options, the openings, the field and the axis. */
void spans_unite(Labelling *labelling);
void labelling_clear(Labelling *labelling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labelling, labelling_clear)

static inline Span *span_at(const Labelling *labelling, int index)
{
    return &g_array_index(labelling->spans, Span, index);
}

Span *span_root(const Labelling *labelling, Span *span);

/* Of what lies behind a face of a run. It `leaves` if that is a face of this rank's box. */
ComponentLabel span_label_behind(const Labelling *labelling, Span *span, int face, bool leaves);

/* Tells a run what a neighbour takes it for. Returns true if that was news. */
bool span_merge_label(const Labelling *labelling, Span *span, ComponentLabel told);
