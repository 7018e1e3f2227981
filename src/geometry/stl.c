/* STL files, binary and ASCII. */
#include "mesh_file.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A binary file is 80 free bytes and a count, then for each triangle a normal, three corners and
 * two spare bytes. */
enum { COUNT_OFFSET = 80, HEADER_BYTES = 84, RECORD_BYTES = 50, NORMAL_BYTES = 12 };
enum { SNIFFED_BYTES = 512, MAX_NUMBER_LENGTH = 400, MAX_QUOTED_LENGTH = 30 };

typedef struct {
    const char *path;
    const char *begin, *end;
    const char *word, *next; /* the last word that was read, and the byte after it */
} StlReader;

static uint32_t little_endian(const char *bytes)
{
    uint32_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return GUINT32_FROM_LE(bits);
}

/* The end of the data: the file's, less any padding of zeros or text after the declared records. */
static const char *data_end(const StlReader *reader, const char *declared_end)
{
    const char *end = reader->end;
    while (end > declared_end && end[-1] == reader->end[-1])
        end--;
    return g_utf8_validate_len(declared_end, (gsize)(end - declared_end), NULL) ? declared_end
                                                                                : end;
}

/* Some programs write too low a count, or zero, so the file's length decides. */
static Error *count_records(const StlReader *reader, int64_t *count)
{
    const int64_t size = reader->end - reader->begin;
    if (size < HEADER_BYTES)
        return error_new(STATUS_INPUT,
                         "%s ends within its header: it is truncated, or not an STL file; "
                         "export it again",
                         reader->path);
    const uint32_t declared = little_endian(reader->begin + COUNT_OFFSET);
    const int64_t room = (size - HEADER_BYTES) / RECORD_BYTES;
    if (declared > room)
        return error_new(STATUS_INPUT,
                         "%s declares %u triangles but has room for only %" G_GINT64_FORMAT
                         ": it is truncated, or not an STL file; export it again",
                         reader->path, declared, room);
    const char *records = reader->begin + HEADER_BYTES;
    const int64_t used = data_end(reader, records + (int64_t)declared * RECORD_BYTES) - records;
    *count = declared == room ? room : (used + RECORD_BYTES - 1) / RECORD_BYTES;
    if (*count > declared && size != HEADER_BYTES + room * RECORD_BYTES)
        return error_new(STATUS_INPUT,
                         "%s declares %u triangles but has data for about %" G_GINT64_FORMAT
                         ": it is damaged, or several files joined; export it again",
                         reader->path, declared, *count);
    return NULL;
}

static Error *read_binary(const StlReader *reader, Facets *facets)
{
    int64_t count = 0;
    TRY(count_records(reader, &count));
    TRY(facets_reserve(facets, count, reader->path));
    for (size_t i = 0; i < (size_t)count; i++) {
        const char *corners = reader->begin + HEADER_BYTES + i * RECORD_BYTES + NORMAL_BYTES;
        Facet facet;
        for (size_t k = 0; k < 9; k++) {
            const union {
                uint32_t bits;
                float value;
            } number = {little_endian(corners + k * sizeof(float))};
            if (!isfinite(number.value))
                return error_new(STATUS_INPUT,
                                 "%s, triangle %zu: a vertex is NaN or infinite; export it again",
                                 reader->path, i + 1);
            facet.corner[k / 3][k % 3] = number.value;
        }
        facets->all[facets->count++] = facet;
    }
    return NULL;
}

static bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ';
}

/* Reads the next word and returns its length, which is zero at the end of the file. */
static size_t read_word(StlReader *reader)
{
    const char *at = reader->next;
    while (at < reader->end && is_blank(*at))
        at++;
    reader->word = at;
    while (at < reader->end && !is_blank(*at))
        at++;
    reader->next = at;
    return (size_t)(at - reader->word);
}

static bool word_starts(const StlReader *reader, const char *keyword)
{
    const size_t length = strlen(keyword);
    return (size_t)(reader->next - reader->word) >= length &&
           g_ascii_strncasecmp(reader->word, keyword, length) == 0;
}

static bool word_is(const StlReader *reader, const char *keyword)
{
    return (size_t)(reader->next - reader->word) == strlen(keyword) && word_starts(reader, keyword);
}

static void skip_line(StlReader *reader)
{
    while (reader->next < reader->end && *reader->next != '\n' && *reader->next != '\r')
        reader->next++;
}

static Error *unexpected(const StlReader *reader, const char *expected)
{
    size_t line = 1;
    for (const char *at = reader->begin; at < reader->word && at + 1 < reader->end; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (reader->next == reader->end)
        return error_new(STATUS_INPUT,
                         "%s, line %zu: the file ends where %s should be: it is truncated, or not "
                         "an STL file; export it again",
                         reader->path, line, expected);
    g_autofree char *word =
        g_utf8_make_valid(reader->word, MIN(reader->next - reader->word, MAX_QUOTED_LENGTH));
    return error_new(STATUS_INPUT,
                     "%s, line %zu: found '%s' where %s should be: the file is damaged, or not an "
                     "STL file; export it again",
                     reader->path, line, word, expected);
}

static Error *expect(StlReader *reader, const char *keyword)
{
    read_word(reader);
    return word_is(reader, keyword) ? NULL : unexpected(reader, keyword);
}

/* Fortran writes exponents as 1.5D+03, or with no letter as 1.5-103. */
static Error *read_number(StlReader *reader, double *value)
{
    const size_t length = read_word(reader);
    char text[2 * MAX_NUMBER_LENGTH + 1], *end = text, *stop = NULL;
    for (size_t i = 0; i < length && length <= MAX_NUMBER_LENGTH; i++) {
        const char byte = reader->word[i];
        if ((byte == '+' || byte == '-') && i > 0 && g_ascii_isdigit(reader->word[i - 1]))
            *end++ = 'e';
        *end++ = (char)(byte == 'd' || byte == 'D' ? 'e' : byte);
    }
    *end = '\0';
    *value = g_ascii_strtod(text, &stop);
    if (stop == text || stop != end || !isfinite(*value))
        return unexpected(reader, "a finite number such as -1.5e3");
    return NULL;
}

/* Reads what follows the word "facet". The normal may be missing, or be any spelling of NaN. */
static Error *read_facet(StlReader *reader, Facets *facets)
{
    enum { NORMAL_WORDS = 4 };
    for (int skipped = 0; read_word(reader) && skipped < NORMAL_WORDS; skipped++)
        if (word_is(reader, "outer"))
            break;
    if (!word_is(reader, "outer"))
        return unexpected(reader, "outer loop");
    TRY(expect(reader, "loop"));
    Facet facet;
    for (int corner = 0; corner < 3; corner++) {
        TRY(expect(reader, "vertex"));
        for (int axis = 0; axis < 3; axis++)
            TRY(read_number(reader, &facet.corner[corner][axis]));
    }
    TRY(expect(reader, "endloop"));
    TRY(expect(reader, "endfacet"));
    facets->all[facets->count++] = facet;
    return NULL;
}

/* How often "endfacet" occurs in any letter case, up to just over the limit on triangles. */
static int64_t count_facet_ends(const StlReader *reader)
{
    int64_t count = 0;
    for (const char *letter = "fF"; *letter; letter++)
        for (const char *at = reader->begin;
             count <= MESH_MAX_TRIANGLES && (at = memchr(at, *letter, (size_t)(reader->end - at)));
             at++)
            count += at - reader->begin >= 3 && reader->end - at >= 5 &&
                     g_ascii_strncasecmp(at - 3, "endfacet", 8) == 0;
    return count;
}

/* Reads ASCII STL. A solid's name takes the rest of its line. Stray words after a solid are passed
 * over. */
static Error *read_ascii(StlReader *reader, Facets *facets)
{
    if (reader->end - reader->begin >= 3 && memcmp(reader->begin, "\xEF\xBB\xBF", 3) == 0)
        reader->next += 3;
    read_word(reader);
    if (!word_starts(reader, "solid"))
        return unexpected(reader, "the word solid");
    TRY(facets_reserve(facets, count_facet_ends(reader), reader->path));
    bool within = true;
    do {
        if (word_is(reader, "facet")) {
            TRY(read_facet(reader, facets));
            within = true;
        } else if (word_starts(reader, "solid") || word_starts(reader, "endsolid")) {
            within = word_starts(reader, "solid");
            skip_line(reader);
            facets_start_part(facets, within ? reader->word + strlen("solid") : reader->next,
                              reader->next);
        } else if (within || word_is(reader, "vertex")) {
            break;
        }
    } while (read_word(reader));
    return within || reader->word < reader->end ? unexpected(reader, "facet or endsolid") : NULL;
}

/* A binary header may start with "solid", so that word decides nothing. Text has no zero byte,
 * unless as padding after its facets. */
static bool is_text(const char *bytes, size_t size)
{
    const size_t sniffed = MIN(size, SNIFFED_BYTES), length = strnlen(bytes, sniffed);
    g_autofree char *start = g_ascii_strdown(bytes, (gssize)length);
    return length == sniffed || (length >= HEADER_BYTES && strstr(start, "vertex"));
}

static bool is_utf16(const char *bytes, size_t size)
{
    const bool fits_binary =
        size >= HEADER_BYTES &&
        size == HEADER_BYTES + (size_t)little_endian(bytes + COUNT_OFFSET) * RECORD_BYTES;
    return !fits_binary && size >= 2 &&
           (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
}

Error *stl_parse(const char *path, const char *bytes, size_t size, Facets *facets)
{
    if (is_utf16(bytes, size))
        return error_new(STATUS_INPUT, "%s is UTF-16 text; save it as ASCII or UTF-8", path);

    StlReader reader = {.path = path, .begin = bytes, .end = bytes + size, .next = bytes};
    return is_text(bytes, size) ? read_ascii(&reader, facets) : read_binary(&reader, facets);
}
