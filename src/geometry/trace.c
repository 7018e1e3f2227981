#include "trace.h"
#include "shape.h"

#include "kernels/lbm/d3q19.h"

#include <math.h>

PeriodicPieces periodic_pieces_around(const Scene *scene, const Box *box)
{
    const Box domain = box_whole(scene->domain.cells);
    PeriodicPieces around = {0};
    for (int i = 0; i < 27; i++) {
        const int periods[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        PeriodicPiece piece = {.cells = *box};
        bool exists = true;
        for (int axis = 0; axis < 3; axis++) {
            piece.shift[axis] = periods[axis] * domain.cells[axis];
            piece.cells.first[axis] -= 1 + piece.shift[axis];
            piece.cells.cells[axis] += 2;
            exists &= periods[axis] == 0 || scene->periodic[axis];
        }
        piece.cells = box_clip(&piece.cells, &domain);
        if (exists && box_volume(&piece.cells) > 0)
            around.pieces[around.count++] = piece;
    }
    return around;
}

Tracer tracer_new(const Scene *scene)
{
    return (Tracer){.scene = scene,
                    .bodies = g_array_new(FALSE, FALSE, sizeof(int)),
                    .inverted = g_array_new(FALSE, FALSE, sizeof(int)),
                    .spans = g_array_new(FALSE, FALSE, sizeof(Span)),
                    .pieces = g_array_new(FALSE, FALSE, sizeof(Span))};
}

void tracer_clear(Tracer *tracer)
{
    g_array_unref(tracer->bodies);
    g_array_unref(tracer->inverted);
    g_array_unref(tracer->spans);
    g_array_unref(tracer->pieces);
}

static Lines direction_of(int link)
{
    const int along = link_velocity(link, 0) ? 0 : link_velocity(link, 1) ? 1 : 2;
    const int across = along == 0 && link_velocity(link, 2) ? 2 : (along + 1) % 3;
    return (Lines){.along = along,
                   .across = across,
                   .normal = 3 - along - across,
                   .slope = link_velocity(link, across)};
}

int trace_normal(int link)
{
    return direction_of(link).normal;
}

void trace_layer(Tracer *tracer, int normal, int layer)
{
    tracer->layer = layer;
    g_array_set_size(tracer->bodies, 0);
    g_array_set_size(tracer->inverted, 0);
    for (int index = 0; index < tracer->scene->count; index++) {
        const Body *body = &tracer->scene->bodies[index];
        const Images images = shape_images(body->shape, normal, layer, layer);
        const bool present = !body->image && images.first <= images.last;
        if (present && body->options->invert)
            g_array_append_val(tracer->inverted, index);
        if ((present && !body->options->invert) || index == tracer->scene->first_inverted)
            g_array_append_val(tracer->bodies, index);
    }
}

Lines trace_lines(const Tracer *tracer, int link, const Box *cells)
{
    Lines lines = direction_of(link);
    const int start = -lines.slope * cells->first[lines.along];
    const int end = start - lines.slope * (cells->cells[lines.along] - 1);
    lines.layer = tracer->layer;
    lines.first = cells->first[lines.across] + MIN(start, end);
    lines.last = cells->first[lines.across] + cells->cells[lines.across] - 1 + MAX(start, end);
    return lines;
}

/* Appends the spans of the image that is so many periods away along each axis. */
static void trace_image(const Shape *shape, const int64_t image[3], Lines lines, GArray *spans)
{
    const int64_t along = image[lines.along] * shape->period[lines.along];
    const int64_t across = image[lines.across] * shape->period[lines.across] - lines.slope * along;
    lines.layer -= image[lines.normal] * shape->period[lines.normal];
    lines.first -= across;
    lines.last -= across;
    const guint begin = spans->len;
    if (shape->is_mesh)
        mesh_spans(&shape->mesh, &lines, spans);
    else
        round_spans(&shape->round, &lines, spans);
    for (guint i = begin; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        span->line += across;
        span->from += (double)along;
        span->to += (double)along;
    }
}

static void trace_images(const Scene *scene, int body, const Lines *lines, const Box *cells,
                         GArray *spans)
{
    const Shape *shape = scene->bodies[body].shape;
    const guint begin = spans->len;
    Images images[3];
    for (int axis = 0; axis < 3; axis++)
        images[axis] = axis == lines->normal
                           ? shape_images(shape, axis, (double)lines->layer, (double)lines->layer)
                           : shape_images(shape, axis, cells->first[axis] - 1,
                                          cells->first[axis] + cells->cells[axis]);
    int64_t image[3];
    for (image[2] = images[2].first; image[2] <= images[2].last; image[2]++)
        for (image[1] = images[1].first; image[1] <= images[1].last; image[1]++)
            for (image[0] = images[0].first; image[0] <= images[0].last; image[0]++)
                trace_image(shape, image, *lines, spans);
    for (guint i = begin; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        span->body[0] = span->body[1] = (uint16_t)body;
    }
}

/* Keeps what lies within the domain, which a line leaves half a link after its last centre. A
 * solid that only touches that point is outside; a sheet that passes through it is inside. */
static void add_solid(Tracer *tracer, const Lines *lines, Span span)
{
    const int *cells = tracer->scene->domain.cells;
    int64_t first = 0, last = cells[lines->along] - 1;
    if (lines->slope) {
        const int64_t a = -span.line * lines->slope;
        const int64_t b = a + (int64_t)(cells[lines->across] - 1) * lines->slope;
        first = MAX(first, MIN(a, b));
        last = MIN(last, MAX(a, b));
    }
    const double entry = (double)first - 0.5, exit = (double)last + 0.5;
    const double margin = span.part == SHEET ? -SPAN_TIE : SPAN_TIE;
    if (span.to < entry + margin || span.from > exit - margin)
        return;
    span.from = CLAMP(span.from, entry, exit);
    span.to = CLAMP(span.to, entry, exit);
    g_array_append_val(tracer->spans, span);
}

/* Adds the solid of one line, whose pieces start at `next`. Returns where the next line's start. */
static guint unite_line(Tracer *tracer, const Lines *lines, int64_t line, int body, guint next)
{
    const bool invert = body == tracer->scene->first_inverted;
    const uint16_t own = (uint16_t)body;
    /* The pieces so far end in the stretch `inside`, which at first is infinitely far back. */
    Span inside = {.line = line, .from = -INFINITY, .to = -INFINITY, .body = {own, own}};
    for (; next < tracer->pieces->len; next++) {
        const Span piece = g_array_index(tracer->pieces, Span, next);
        if (piece.line != line)
            break;
        if (piece.part == SHEET || piece.part == OBSTACLE) {
            add_solid(tracer, lines, piece);
        } else if (piece.from > inside.to + SHAPE_CONTACT) {
            const Span gap = {line, inside.to, piece.from, .body = {inside.body[1], piece.body[0]}};
            add_solid(tracer, lines, invert ? gap : inside);
            inside = piece;
        } else if (piece.to > inside.to) {
            inside.to = piece.to;
            inside.body[1] = piece.body[1];
        }
    }
    const Span rest = {line, inside.to, INFINITY, .body = {inside.body[1], own}};
    add_solid(tracer, lines, invert ? rest : inside);
    return next;
}

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->from, b->from);
}

void trace_body(Tracer *tracer, int body, const Lines *lines, const Box *cells)
{
    GArray *pieces = g_array_set_size(tracer->pieces, 0);
    g_array_set_size(tracer->spans, 0);
    const bool invert = body == tracer->scene->first_inverted;
    if (!invert)
        trace_images(tracer->scene, body, lines, cells, pieces);
    for (guint k = 0; invert && k < tracer->inverted->len; k++)
        trace_images(tracer->scene, g_array_index(tracer->inverted, int, k), lines, cells, pieces);
    g_array_sort(pieces, compare_spans);
    guint next = 0;
    for (int64_t line = lines->first; invert && line <= lines->last; line++)
        next = unite_line(tracer, lines, line, body, next);
    while (next < pieces->len)
        next = unite_line(tracer, lines, g_array_index(pieces, Span, next).line, body, next);
}
