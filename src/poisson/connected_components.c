#include "connected_components.h"

/* Each thread unites the spans within slabs of this many planes, and one then joins the slabs. */
enum { SLAB_PLANES = 16 };

/* Returns how many spans a row has, and writes them from the index `next` on unless that is
 * negative. */
static int cut_row(const Labelling *labelling, int row, int next)
{
    const int *cells = labelling->face_masks->box.cells, y = row % cells[1], z = row / cells[1];
    const uint8_t *masks = face_masks_row(labelling->face_masks, y, z);
    int count = 0;
    for (int x = 0; x < cells[0]; x++) {
        if (!masks[x])
            continue;
        const int first = x, last = MIN(x + STRIP_MAX_CELLS, cells[0]) - 1, index = next + count++;
        while (x < last && masks[x] & 1U << X_MAX)
            x++;
        if (next >= 0)
            *span_at(labelling, index) = (RowSpan){{{first, y, z}}, x - first + 1, index, index, 0};
    }
    return count;
}

static void cut_into_spans(Labelling *labelling)
{
    const int *cells = labelling->face_masks->box.cells, rows = cells[1] * cells[2];
    int *first_span = labelling->first_span;
#pragma omp parallel for
    for (int row = 0; row < rows; row++)
        first_span[row + 1] = cut_row(labelling, row, -1);
    for (int row = 0; row < rows; row++)
        first_span[row + 1] += first_span[row];
    g_array_set_size(labelling->spans, (guint)first_span[rows]);
#pragma omp parallel for
    for (int row = 0; row < rows; row++)
        cut_row(labelling, row, first_span[row]);
}

static RowSpan *span_holding(const Labelling *labelling, Cell cell)
{
    const int row = cell.at[2] * labelling->field->cells[1] + cell.at[1];
    int low = labelling->first_span[row];
    for (int high = labelling->first_span[row + 1]; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        *(span_at(labelling, middle)->first.at[0] > cell.at[0] ? &high : &low) = middle;
    }
    return span_at(labelling, low);
}

RowSpan *span_root(const Labelling *labelling, RowSpan *span)
{
    for (RowSpan *parent = span_at(labelling, span->parent); parent != span;
         parent = span_at(labelling, span->parent)) {
        if (span_at(labelling, parent->parent) != parent)
            span->winding += parent->winding;
        span->parent = parent->parent;
        span = span_at(labelling, span->parent);
    }
    return span;
}

static ComponentLabel label_of(const Labelling *labelling, RowSpan *span)
{
    const RowSpan *root = span_root(labelling, span);
    ComponentLabel found = {root->label, root->winding};
    for (; span != root; span = span_at(labelling, span->parent))
        found.winding += span->winding;
    return found;
}

bool span_merge_label(const Labelling *labelling, RowSpan *span, ComponentLabel offered)
{
    const ComponentLabel own = label_of(labelling, span);
    if (own.label == THROUGH || offered.label > own.label ||
        (offered.label == own.label && offered.winding == own.winding))
        return false;
    RowSpan *root = span_root(labelling, span);
    root->label = offered.label == own.label ? THROUGH : offered.label;
    root->winding += offered.winding - own.winding;
    return true;
}

ComponentLabel span_label_behind(const Labelling *labelling, RowSpan *span, int face, bool leaves)
{
    ComponentLabel found = label_of(labelling, span);
    if (leaves && face / 2 == labelling->axis && labelling->box_faces & 1U << face)
        found.winding += face_sign(face);
    return found;
}

static void unite(const Labelling *labelling, RowSpan *one, RowSpan *other, int face, bool wraps)
{
    span_merge_label(labelling, other, span_label_behind(labelling, one, face, wraps));
    span_merge_label(labelling, one, span_label_behind(labelling, other, face ^ 1, wraps));
    RowSpan *a = span_root(labelling, one), *b = span_root(labelling, other);
    if (a == b)
        return;
    RowSpan *root = MIN(a, b), *child = MAX(a, b);
    child->parent = root->parent;
    child->winding -= root->winding;
}

static void follow_face(const Labelling *labelling, int index, int face)
{
    RowSpan *span = span_at(labelling, index);
    const int axis = face / 2, last = span->first.at[0] + span->cells - 1;
    const uint8_t *masks =
        face_masks_row(labelling->face_masks, span->first.at[1], span->first.at[2]);
    Cell cell = span->first;
    cell.at[0] = face == X_MAX ? last : cell.at[0];
    const bool at_face = view_faces_of(labelling->field, cell) & 1U << face;
    const bool leaves = at_face && !labelling->field->wraps[axis];
    if (!leaves && face % 2 == 0) /* the neighbour follows this face from its side */
        return;
    for (const int end = axis ? last : cell.at[0]; cell.at[0] <= end; cell.at[0]++) {
        if (!(masks[cell.at[0]] & 1U << face))
            continue;
        if (labelling->face_masks->fixed_faces & 1U << face && leaves) {
            span_merge_label(labelling, span,
                             (ComponentLabel){ANCHORED, face == 2 * labelling->axis + 1});
        } else if (leaves) {
            g_array_append_val(labelling->crossings[face], index);
        } else {
            Cell next = cell;
            next.at[axis] = view_layer(labelling->field, axis, cell.at[axis] + 1);
            RowSpan *other = span_holding(labelling, next);
            unite(labelling, span, other, face, at_face);
            cell.at[0] = MAX(cell.at[0], other->first.at[0] + other->cells - 1);
        }
    }
}

/* Whether following a span's face touches nothing outside the span's slab of SLAB_PLANES. */
static bool stays_in_slab(const Labelling *labelling, int index, int face)
{
    const RowSpan *span = span_at(labelling, index);
    Cell cell = span->first;
    cell.at[0] += face == X_MAX ? span->cells - 1 : 0;
    return !(view_faces_of(labelling->field, cell) & 1U << face) &&
           (face != Z_MAX || (cell.at[2] + 1) % SLAB_PLANES != 0);
}

static void follow_faces(const Labelling *labelling, int first_plane, int end_plane, bool in_slab)
{
    const int rows = labelling->field->cells[1];
    for (int i = labelling->first_span[(ptrdiff_t)first_plane * rows];
         i < labelling->first_span[(ptrdiff_t)end_plane * rows]; i++)
        for (int face = 0; face < FACES; face++)
            if (stays_in_slab(labelling, i, face) == in_slab)
                follow_face(labelling, i, face);
}

void spans_unite(Labelling *labelling)
{
    const Layout *layout = &labelling->options->layout;
    const Orientation orientation = layout->orientation;
    const int *cells = labelling->field->cells;
    labelling->box_faces = orientation_faces(&orientation, layout->outer_faces);
    labelling->spans = g_array_new(FALSE, FALSE, sizeof(RowSpan));
    labelling->first_span = g_new0(int, (size_t)cells[1] * cells[2] + 1);
    for (int face = 0; face < FACES; face++)
        labelling->crossings[face] = g_array_new(FALSE, FALSE, sizeof(int));
    cut_into_spans(labelling);
#pragma omp parallel for schedule(dynamic)
    for (int z = 0; z < cells[2]; z += SLAB_PLANES)
        follow_faces(labelling, z, MIN(z + SLAB_PLANES, cells[2]), true);
    follow_faces(labelling, 0, cells[2], false);
}

void labelling_clear(Labelling *labelling)
{
    g_array_unref(labelling->spans);
    g_free(labelling->first_span);
    for (int face = 0; face < FACES; face++)
        g_array_unref(labelling->crossings[face]);
}
