#include "input_file.h"
#include "memory_check.h"

#include "lbm3d/base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 20 };

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(gzFile, gzclose, NULL)

Error *input_file_map(const char *path, GBytes **bytes)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_new(STATUS_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode)) /* opening a pipe would wait for ever */
        return error_new(STATUS_INPUT, "%s is %s; name a regular file", path,
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &failure);
    if (g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOMEM))
        TRY(memory_check((double)status.st_size, "raise ulimit -v", "mapping %s", path));
    if (!file)
        return error_new(STATUS_INPUT, "cannot read %s: %s", path, failure->message);
    *bytes = g_mapped_file_get_bytes(file);
    return NULL;
}

bool input_file_is_gzip(GBytes *bytes)
{
    return g_bytes_get_size(bytes) >= 3 &&
           memcmp(g_bytes_get_data(bytes, NULL), "\x1F\x8B\x08", 3) == 0;
}

/* Unpacks at most `limit` bytes into `content`, or only counts them if `content` is NULL. */
static Error *inflate_file(const char *path, size_t limit, char *content, size_t *size)
{
    g_auto(gzFile) file = gzopen(path, "rb");
    if (!file)
        return error_new(STATUS_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    g_autofree char *scratch = g_malloc(CHUNK_BYTES);
    *size = 0;
    for (int count = 1; count > 0 && *size < limit; *size += (size_t)MAX(count, 0))
        count = gzread(file, content ? content + *size : scratch,
                       (unsigned)MIN(CHUNK_BYTES, limit - *size));
    int code = Z_OK;
    gzerror(file, &code);
    if (code != Z_OK)
        return error_new(STATUS_INPUT, "%s is a %s gzip file; copy it again", path,
                         code == Z_BUF_ERROR ? "truncated" : "damaged");
    return NULL;
}

/* A gzip file states its size only modulo 4 GiB, so a first pass measures it. */
Error *input_file_unpack(const char *path, double limit, const char *remedy, GBytes **bytes)
{
    size_t size = 0;
    g_clear_pointer(bytes, g_bytes_unref);
    TRY(inflate_file(path, (size_t)MIN(limit, 1e18) + 1, NULL, &size));
    if ((double)size > limit)
        return error_new(STATUS_INPUT, "%s unpacks to more than %s; %s", path,
                         text_bytes(limit).text, remedy);
    TRY(memory_check((double)size, "unpack it with gunzip", "unpacking %s", path));
    g_autofree char *content = g_malloc(size + 1);
    TRY(inflate_file(path, size, content, &size));
    *bytes = g_bytes_new_take(g_steal_pointer(&content), size);
    return NULL;
}

bool input_file_is_named(const char *path, const char *extension)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".gz"))
        *strrchr(name, '.') = '\0';
    return g_str_has_suffix(name, extension);
}
