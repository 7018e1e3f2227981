#include "mesh_file.h"
#include "input_file.h"
#include "memory_check.h"

#include <inttypes.h>

/* Room for the most triangles as ASCII STL. */
static const double MAX_UNPACKED_BYTES = 20e9;

/* The peak, during welding: a facet (72), the hash table (20), and a triangle (20) and up to three
 * vertices (72) in arrays that GLib rounds up to as much as twice their size. */
static const double BYTES_PER_TRIANGLE = 280;

Error *facets_reserve(Facets *facets, int64_t count, const char *path)
{
    if (count > MESH_MAX_TRIANGLES)
        return error_new(STATUS_INPUT, "%s has more than %d triangles; export it more coarsely",
                         path, MESH_MAX_TRIANGLES);
    TRY(memory_check((double)count * BYTES_PER_TRIANGLE, "export it more coarsely",
                     "%s, with %" PRId64 " triangles,", path, count));
    facets->all = g_new(Facet, count);
    return NULL;
}

static void clear_part(void *part)
{
    g_free(((NamedPart *)part)->name);
}

void facets_keep_parts(Facets *facets)
{
    facets->parts = g_array_new(FALSE, FALSE, sizeof(NamedPart));
    g_array_set_clear_func(facets->parts, clear_part);
}

void facets_start_part(Facets *facets, const char *name, const char *end)
{
    if (!facets->parts)
        return;
    const NamedPart part = {g_strstrip(g_utf8_make_valid(name, end - name)), facets->count};
    g_array_append_val(facets->parts, part);
}

void facets_clear(Facets *facets)
{
    g_clear_pointer(&facets->parts, g_array_unref);
    g_free(facets->all);
    *facets = (Facets){0};
}

Error *mesh_file_read(const char *path, Facets *facets)
{
    g_autoptr(GBytes) content = NULL;
    TRY(input_file_map(path, &content));
    if (input_file_is_gzip(content))
        TRY(input_file_unpack(path, MAX_UNPACKED_BYTES, "export it more coarsely", &content));
    size_t size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    if (size == 0)
        return error_new(STATUS_INPUT, "%s is empty; export it again", path);
    TRY((input_file_is_named(path, ".obj") ? obj_parse : stl_parse)(path, bytes, size, facets));
    if (facets->count == 0)
        return error_new(STATUS_INPUT, "%s has no triangles; export it again", path);
    return NULL;
}
