#include "lbm3d/geometry/layers.h"
#include "shape.h"
#include "trace.h"

#include "kernels/lbm/d3q19.h"

#include <math.h>

/* The spans of all bodies on one line, each with its body in `part`. */
typedef struct {
    const LineSpan *spans;
    guint count;
} LineBodies;

static gpointer key_of(const Layers *layers, const int cell[3], int face)
{
    return GSIZE_TO_POINTER(box_index(&layers->whole, cell) * FACES + face);
}

/* The first body that holds a position; negative if none does. */
static int body_at(LineBodies line, double position)
{
    int body = -1;
    for (const LineSpan *span = line.spans; span < line.spans + line.count; span++)
        if (span->from <= position && position < span->to && (body < 0 || span->part < body))
            body = span->part;
    return body;
}

/* The first wall after a position, or `limit`. */
static double next_wall(LineBodies line, double position, double limit)
{
    for (const LineSpan *span = line.spans; span < line.spans + line.count; span++) {
        limit = span->from > position ? fmin(limit, span->from) : limit;
        limit = span->to > position ? fmin(limit, span->to) : limit;
    }
    return limit;
}

/* The mean over half a cell from `begin`; NaN if that has no body but `own`. */
static double half_mean(LineBodies line, double begin, int own, const double *properties)
{
    double others = 0, sum = 0, from = begin;
    while (from < begin + 0.5) {
        const double to = next_wall(line, from, begin + 0.5);
        const int body = body_at(line, (from + to) / 2);
        if (body >= 0 && body != own && to - from > SHAPE_CONTACT) {
            others += to - from;
            sum += (to - from) * properties[body];
        }
        from = to;
    }
    return others > 0 ? 2 * (sum + (0.5 - others) * properties[own]) : NAN;
}

/* Looks at both halves of each cell that a wall passes through. */
static void search_line(Layers *layers, const Lines *lines, const Box *cells, LineBodies line,
                        const double *properties)
{
    for (guint end = 0; end < 2 * line.count; end++) {
        const double centre = round(end % 2 ? line.spans[end / 2].to : line.spans[end / 2].from);
        const int first = cells->first[lines->along], own = body_at(line, centre);
        if (own < 0 || centre < first || centre >= first + cells->cells[lines->along])
            continue;
        int cell[3];
        cell[lines->along] = (int)centre;
        cell[lines->across] = (int)line.spans->line;
        cell[lines->normal] = (int)lines->layer;
        for (int side = 0; side < 2; side++) {
            const double mean = half_mean(line, centre + (side - 1) / 2.0, own, properties);
            if (!isnan(mean))
                g_hash_table_insert(layers->means, key_of(layers, cell, 2 * lines->along + side),
                                    g_memdup2(&mean, sizeof mean));
        }
    }
}

static int compare_lines(const void *one, const void *other)
{
    return COMPARE(((const LineSpan *)one)->line, ((const LineSpan *)other)->line);
}

static void search_layer(Layers *layers, Tracer *tracer, int link, const Box *cells,
                         const double *properties)
{
    const Lines lines = trace_lines(tracer, link, cells);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(LineSpan));
    for (guint k = 0; k < tracer->bodies->len; k++) {
        const int body = g_array_index(tracer->bodies, int, k);
        trace_body(tracer, body, &lines, cells);
        for (guint i = 0; i < tracer->spans->len; i++) {
            LineSpan span = g_array_index(tracer->spans, LineSpan, i);
            span.part = span.part == OBSTACLE ? span.end[0].body : body;
            g_array_append_val(all, span);
        }
    }
    g_array_sort(all, compare_lines);
    for (guint i = 0; i < all->len;) {
        LineBodies line = {&g_array_index(all, LineSpan, i), 0};
        for (; i < all->len && line.spans[line.count].line == line.spans->line; i++)
            line.count++;
        search_line(layers, &lines, cells, line, properties);
    }
}

Layers layers_find(const Scene *scene, const Box *box, const double *properties)
{
    Layers layers = {box_whole(scene->domain.cells),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (scene->count < 2 || box_volume(box) == 0)
        return layers;
    g_auto(Tracer) tracer = tracer_new(scene);
    const PeriodicPieces around = periodic_pieces_around(scene, box);
    for (int piece = 0; piece < around.count; piece++)
        for (int link = XP; link < XP_YP; link += 2) {
            const Box *cells = &around.pieces[piece].cells;
            const int normal = trace_normal(link);
            for (int layer = 0; layer < cells->cells[normal]; layer++) {
                trace_layer(&tracer, normal, cells->first[normal] + layer);
                search_layer(&layers, &tracer, link, cells, properties);
            }
        }
    return layers;
}

double layers_mean(const Layers *layers, const int cell[3], int face, double own)
{
    const double *mean = g_hash_table_lookup(layers->means, key_of(layers, cell, face));
    return mean ? *mean : own;
}

void layers_clear(Layers *layers)
{
    g_clear_pointer(&layers->means, g_hash_table_unref);
}
