#include "mask.h"
#include "image.h"
#include "memory_check.h"

#include "kernels/lbm/d3q19.h"

#include <math.h>
#include <omp.h>
#include <string.h>

static void fill_layer(BodyMask *mask, const PeriodicPiece *piece, int z, Tracer *tracer)
{
    const Box *cells = &piece->cells;
    const int *shift = piece->shift, left = cells->first[0], right = left + cells->cells[0];
    trace_layer(tracer, trace_normal(XP), z);
    const Lines rows = trace_lines(tracer, XP, cells);
    for (guint k = 0; k < tracer->bodies->len; k++) {
        const int body = g_array_index(tracer->bodies, int, k);
        trace_body(tracer, body, &rows, cells);
        for (guint i = 0; i < tracer->spans->len; i++) {
            const LineSpan *span = &g_array_index(tracer->spans, LineSpan, i);
            uint16_t *row =
                mask_at(mask, left + shift[0], (int)span->line + shift[1], z + shift[2]);
            const int begin = (int)ceil(span->from), end = (int)ceil(span->to);
            const int owner = span->part == OBSTACLE ? span->end[0].body : body;
            for (int x = MAX(begin, left) - left; x < MIN(end, right) - left; x++)
                row[x] = row[x] && row[x] <= owner ? row[x] : (uint16_t)(owner + 1);
        }
    }
}

static Error *add_image_layer(BodyMask *mask, const PeriodicPiece *piece, int z, const Image *image,
                              uint16_t body)
{
    const int *first = piece->cells.first, *cells = piece->cells.cells, *shift = piece->shift;
    const Box layer = {{first[0], first[1], z}, {cells[0], cells[1], 1}, {1, 1, 1}};
    g_autofree VoxelCode *values = g_new0(VoxelCode, (size_t)box_volume(&layer));
    TRY(image_read(image, &layer, values));
    const VoxelCode *value = values;
    for (int y = first[1]; y < first[1] + cells[1]; y++) {
        uint16_t *row = mask_at(mask, first[0] + shift[0], y + shift[1], z + shift[2]);
        for (int x = 0; x < cells[0]; x++)
            if (image->solid[*value++] && (!row[x] || row[x] > body))
                row[x] = body;
    }
    return NULL;
}

static Error *add_image(BodyMask *mask, const PeriodicPieces *around, const Image *image,
                        uint16_t body)
{
    Error *failure = NULL;
    for (const PeriodicPiece *piece = around->pieces; piece < around->pieces + around->count;
         piece++) {
#pragma omp parallel for schedule(dynamic)
        for (int z = 0; z < piece->cells.cells[2]; z++) {
            g_autoptr(Error) own =
                add_image_layer(mask, piece, piece->cells.first[2] + z, image, body);
#pragma omp critical
            failure = failure ? failure : g_steal_pointer(&own);
        }
    }
    return failure;
}

Error *mask_build(const Scene *scene, const Box *box, BodyMask *mask)
{
    const int *cells = box->cells;
    const double bytes = (cells[0] + 2.0) * (cells[1] + 2.0) * (cells[2] + 2.0) * sizeof(uint16_t);
    const double image_layers = 2 * bytes / (cells[2] + 2.0) * omp_get_max_threads();
    *mask = (BodyMask){.box = *box};
    TRY(memory_check(bytes + image_layers, "use fewer cells or more machines",
                     "a map of %.0f cells", box_volume(box)));
    mask->body = g_malloc0((size_t)bytes);
    const PeriodicPieces around = periodic_pieces_around(scene, box);
#pragma omp parallel
    {
        g_auto(Tracer) tracer = tracer_new(scene);
        for (const PeriodicPiece *piece = around.pieces; piece < around.pieces + around.count;
             piece++) {
#pragma omp for schedule(dynamic) nowait
            for (int z = 0; z < piece->cells.cells[2]; z++)
                fill_layer(mask, piece, piece->cells.first[2] + z, &tracer);
        }
    }
    for (int index = 0; index < scene->count; index++)
        if (scene->bodies[index].image)
            TRY(add_image(mask, &around, scene->bodies[index].image, (uint16_t)(index + 1)));
    return NULL;
}

uint16_t *mask_strip_border(BodyMask *mask)
{
    const int *first = mask->box.first, *cells = mask->box.cells;
    size_t count = 0;
    for (int z = first[2]; z < first[2] + cells[2]; z++)
        for (int y = first[1]; y < first[1] + cells[1]; y++, count += (size_t)cells[0])
            memmove(mask->body + count, mask_at(mask, first[0], y, z), cells[0] * sizeof(uint16_t));
    return g_renew(uint16_t, g_steal_pointer(&mask->body), count);
}
