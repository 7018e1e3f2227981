/* Wavefront OBJ. Only the statements v and f shape a mesh. The text is read three times: to count,
 * so that memory is checked first; for the vertices; and for the faces, which may precede them. */
#include "memory_check.h"
#include "polygon.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_NUMBER_LENGTH = 400, MAX_QUOTED_LENGTH = 30 };

typedef struct {
    const char *path;
    const char *begin, *end;
    const char *word, *next; /* the last word that was read, and the byte after it */
    int64_t vertices_before; /* how many vertices precede the present statement */
    int64_t vertex_count, triangle_count, most_corners;
    Vertex *vertices, *corners; /* of the file, and of the present face */
    Facets *facets;
} ObjReader;

/* Reads the rest of a statement, after its keyword. */
typedef Error *Statement(ObjReader *reader);

static bool at_line_end(const ObjReader *reader, const char *at)
{
    return at == reader->end || *at == '\n' || *at == '\r';
}

/* A backslash at the end of a line continues its statement on the next. */
static bool at_continuation(const ObjReader *reader, const char *at)
{
    return *at == '\\' && at + 1 < reader->end && at_line_end(reader, at + 1);
}

/* Returns the word's length, which is zero at a comment or at the end of the statement. */
static size_t read_word(ObjReader *reader)
{
    const char *at = reader->next;
    while (!at_line_end(reader, at) && ((unsigned char)*at <= ' ' || at_continuation(reader, at)))
        at += *at != '\\' ? 1 : reader->end - at > 2 && memcmp(at, "\\\r\n", 3) == 0 ? 3 : 2;
    reader->word = at;
    while (at < reader->end && (unsigned char)*at > ' ' && *at != '#' &&
           !at_continuation(reader, at))
        at++;
    reader->next = at;
    return (size_t)(at - reader->word);
}

static bool word_is(const ObjReader *reader, const char *keyword)
{
    const size_t length = strlen(keyword);
    return (size_t)(reader->next - reader->word) == length &&
           g_ascii_strncasecmp(reader->word, keyword, length) == 0;
}

static Error *unexpected(const ObjReader *reader, const char *expected)
{
    size_t line = 1;
    for (const char *at = reader->begin; at < reader->word && at + 1 < reader->end; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    g_autofree char *word =
        g_utf8_make_valid(reader->word, MIN(reader->next - reader->word, MAX_QUOTED_LENGTH));
    return error_new(STATUS_INPUT,
                     "%s, line %zu: found '%s' where %s should be; export it again, as an OBJ "
                     "file of triangles",
                     reader->path, line, word, expected);
}

/* NaN unless the last word is a number up to its end or, with `is_index`, its first slash. */
static double word_as_number(const ObjReader *reader, bool is_index)
{
    const size_t length = (size_t)(reader->next - reader->word);
    if (length > MAX_NUMBER_LENGTH)
        return NAN;
    char text[MAX_NUMBER_LENGTH + 1], *stop = NULL;
    memcpy(text, reader->word, length);
    text[length] = '\0';
    const double value =
        is_index ? (double)g_ascii_strtoll(text, &stop, 10) : g_ascii_strtod(text, &stop);
    return stop > text && (!*stop || (is_index && *stop == '/')) ? value : NAN;
}

/* A weight or a colour may follow the coordinates. */
static Error *read_vertex(ObjReader *reader)
{
    double *x = reader->vertices[reader->vertices_before].x;
    for (int axis = 0; axis < 3; axis++) {
        read_word(reader);
        x[axis] = word_as_number(reader, false);
        if (!isfinite(x[axis]))
            return unexpected(reader, "a finite number such as -1.5e3");
    }
    while (read_word(reader))
        if (isnan(word_as_number(reader, false)))
            return unexpected(reader, "the end of the line");
    return NULL;
}

static Error *count_face(ObjReader *reader)
{
    int64_t corners = 0;
    while (read_word(reader))
        corners++;
    reader->triangle_count += corners - 2;
    reader->most_corners = MAX(reader->most_corners, corners);
    return corners < 3 ? unexpected(reader, "a face's third corner") : NULL;
}

/* Indices count from 1, or back from -1 for the latest vertex. */
static Error *read_face(ObjReader *reader)
{
    int count = 0;
    while (read_word(reader)) {
        const double number = word_as_number(reader, true);
        const double index = number < 0 ? (double)reader->vertices_before + number : number - 1;
        if (!(index >= 0 && index < (double)reader->vertex_count))
            return unexpected(reader, "the number of one of the file's vertices");
        reader->corners[count++] = reader->vertices[(int64_t)index];
    }
    if (!polygon_triangulate(reader->corners, count, reader->facets))
        return error_new(STATUS_INPUT,
                         "%s has a concave face of %d corners, and the limit is %d; export it as "
                         "triangles",
                         reader->path, count, POLYGON_MAX_CONCAVE_CORNERS);
    return NULL;
}

/* A statement such as vn or usemtl is passed over, but a free-form surface would be lost. */
static Error *check_keyword(const ObjReader *reader)
{
    bool sound = !word_is(reader, "surf") && !word_is(reader, "curv2");
    for (const char *at = reader->word; at < reader->next; at++)
        sound &= g_ascii_isalpha(*at) || *at == '_';
    return sound ? NULL : unexpected(reader, "a statement such as v or f");
}

/* Either function may be NULL, to pass over those statements. */
static Error *read_statements(ObjReader *reader, Statement *on_vertex, Statement *on_face)
{
    reader->vertices_before = 0;
    for (reader->next = reader->begin; reader->next < reader->end;) {
        read_word(reader);
        const bool is_vertex = word_is(reader, "v"), is_face = word_is(reader, "f");
        const char *name = on_face == read_face && (word_is(reader, "g") || word_is(reader, "o"))
                               ? reader->next
                               : NULL;
        Statement *statement = is_vertex ? on_vertex : is_face ? on_face : NULL;
        TRY(statement ? statement(reader) : check_keyword(reader));
        reader->vertices_before += is_vertex;
        while (read_word(reader))
            continue;
        if (name)
            facets_start_part(reader->facets, name, reader->next);
        while (!at_line_end(reader, reader->next))
            reader->next++;
        reader->next += reader->next < reader->end;
    }
    return NULL;
}

Error *obj_parse(const char *path, const char *bytes, size_t size, Facets *facets)
{
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return error_new(STATUS_INPUT, "%s is UTF-16 text; save it as ASCII or UTF-8", path);
    const size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    ObjReader reader = {.path = path, .begin = bytes + mark, .end = bytes + size, .facets = facets};
    TRY(read_statements(&reader, NULL, count_face));
    reader.vertex_count = reader.vertices_before;
    TRY(facets_reserve(facets, reader.triangle_count, path));

    const int64_t points = reader.vertex_count + reader.most_corners + 1;
    TRY(memory_check((double)points * sizeof(Vertex), "export it more coarsely",
                     "%s, with %" PRId64 " vertices,", path, reader.vertex_count));
    g_autofree Vertex *vertices = g_new(Vertex, points);
    reader.vertices = vertices;
    reader.corners = vertices + reader.vertex_count;
    TRY(read_statements(&reader, read_vertex, NULL));
    return read_statements(&reader, NULL, read_face);
}
