#include "scan_file.h"
#include "input_file.h"
#include "memory_check.h"
#include "scan_formats.h"

#include <math.h>
#define ZLIB_CONST
#include <zlib.h>

enum { MAX_HEADER_BYTES = 1 << 18 };

/* Deflate packs no more bytes than this into one. */
static const double MAX_COMPRESSION = 1040;

static bool is_metaimage(const char *path)
{
    return input_file_is_named(path, ".mhd") || input_file_is_named(path, ".mha");
}

bool scan_file_is_named(const char *path)
{
    return is_metaimage(path) || input_file_is_named(path, ".nrrd") ||
           input_file_is_named(path, ".nhdr") || input_file_is_named(path, ".npy");
}

static void header_clear(ScanHeader *header)
{
    g_free(header->text);
    g_free(header->data_file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScanHeader, header_clear)

static Error *refuse_size(const ScanHeader *header, const Stack *stack, const char *data_path,
                          const char *found)
{
    return error_new(STATUS_INPUT,
                     "%s states %d x %d x %d voxels of %d bits, which take %.0f bytes, but %s %s; "
                     "copy it again, or correct the header",
                     header->path, stack->cells[0], stack->cells[1], stack->cells[2], stack->bits,
                     stack_bytes(stack), header->data_file ? data_path : "it", found);
}

/* Unpacks into `room` bytes, and returns how many it filled. `is_whole` tells if the stream ended.
 */
static size_t inflate_into(GBytes *packed, size_t start, uint8_t *voxels, size_t room,
                           bool *is_whole)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(packed, &size);
    z_stream stream = {.next_in = bytes + start, .next_out = voxels};
    int status = inflateInit2(&stream, MAX_WBITS + 32); /* either zlib's or gzip's */
    while (status == Z_OK) {
        stream.avail_in = (uInt)MIN((size_t)(bytes + size - stream.next_in), G_MAXINT);
        stream.avail_out = (uInt)MIN((size_t)(voxels + room - stream.next_out), G_MAXINT);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    *is_whole = status == Z_STREAM_END;
    return (size_t)(stream.next_out - voxels);
}

static Error *unpack(const ScanHeader *header, const char *data_path, Stack *stack)
{
    const double expected = stack_bytes(stack),
                 packed = (double)(g_bytes_get_size(stack->raw) - stack->raw_offset);
    g_autofree char *too_few = g_strdup_printf("has only %.0f compressed bytes of them", packed);
    if (expected > MAX_COMPRESSION * packed)
        return refuse_size(header, stack, data_path, too_few);
    TRY(memory_check(expected, "save it without compression", "unpacking %s", data_path));
    g_autofree uint8_t *voxels = g_malloc((size_t)expected + 1);
    bool is_whole = false;
    const size_t size =
        inflate_into(stack->raw, stack->raw_offset, voxels, (size_t)expected + 1, &is_whole);
    g_autofree char *found =
        size > (size_t)expected
            ? g_strdup("unpacks to more")
            : g_strdup_printf(is_whole ? "unpacks to %zu" : "is truncated or damaged after %zu",
                              size);
    if (size != (size_t)expected || !is_whole)
        return refuse_size(header, stack, data_path, found);
    g_bytes_unref(stack->raw);
    stack->raw = g_bytes_new_take(g_steal_pointer(&voxels), size);
    stack->raw_offset = 0;
    return NULL;
}

/* `stack->raw` holds the header's own file. */
static Error *find_voxels(const ScanHeader *header, Stack *stack)
{
    g_autofree char *folder = g_path_get_dirname(header->path);
    g_autofree char *data_path = !header->data_file ? g_strdup(header->path)
                                 : g_path_is_absolute(header->data_file)
                                     ? g_strdup(header->data_file)
                                     : g_build_filename(folder, header->data_file, NULL);
    if (header->data_file) {
        g_clear_pointer(&stack->raw, g_bytes_unref);
        g_autoptr(Error) unread = input_file_map(data_path, &stack->raw);
        if (unread)
            return error_new(unread->status, "%s; %s names that file for its voxels",
                             unread->message, header->path);
    }
    const double size = (double)g_bytes_get_size(stack->raw),
                 first = header->data_file ? 0 : (double)header->length;
    const double start = header->skip >= 0    ? fmin(first + floor(header->skip), size)
                         : header->compressed ? first
                                              : fmax(size - stack_bytes(stack), first);
    stack->raw_offset = (uint64_t)start;
    if (header->compressed)
        return unpack(header, data_path, stack);
    g_autofree char *found = g_strdup_printf("has %.0f bytes of them", size - start);
    return size - start == stack_bytes(stack) ? NULL : refuse_size(header, stack, data_path, found);
}

Error *scan_file_open(const char *path, bool with_voxels, Stack *stack)
{
    *stack = (Stack){0};
    TRY(input_file_map(path, &stack->raw));
    if (input_file_is_gzip(stack->raw))
        return error_new(STATUS_INPUT, "%s is gzipped as a whole; unpack it with gunzip", path);
    size_t size = 0;
    const char *bytes = g_bytes_get_data(stack->raw, &size);
    g_auto(ScanHeader) header = {path,
                                 .text = g_strndup(size ? bytes : "", MIN(size, MAX_HEADER_BYTES))};
    TRY(is_metaimage(path)                  ? metaimage_parse(&header, stack)
        : input_file_is_named(path, ".npy") ? numpy_parse(&header, stack->raw, stack)
                                            : nrrd_parse(&header, stack));
    return with_voxels || !header.compressed ? find_voxels(&header, stack) : NULL;
}
