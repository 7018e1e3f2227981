#include "lbm3d/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_partial_path(const char *path)
{
    return g_strconcat(path, PARTIAL_SUFFIX, NULL);
}

/* An old partial file is unlinked, not truncated, since a copy of the folder may link to it. */
Error *file_open_partial(const char *path, FILE **file)
{
    g_autofree char *partial = file_partial_path(path);
    unlink(partial);
    *file = fopen(partial, "w+bxe");
    return *file ? NULL : error_from_errno(errno, "cannot write %s", path);
}

/* Returns zero, or the errno of the first failure to write. */
static int close_file(FILE *file)
{
    const int failure = ferror(file) ? errno : 0;
    return fclose(file) ? errno : failure;
}

Error *file_close_partial(const char *path, FILE *file)
{
    const int failure = close_file(file);
    if (!failure)
        return NULL;
    g_autofree char *partial = file_partial_path(path);
    unlink(partial);
    return error_from_errno(failure, "cannot write %s", path);
}

Error *file_write_partial(const char *path, const void *content, size_t bytes)
{
    FILE *file = NULL;
    TRY(file_open_partial(path, &file));
    fwrite(content, 1, bytes, file);
    return file_close_partial(path, file);
}

Error *file_append(const char *path, const char *text, bool *is_gone)
{
    const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    *is_gone = descriptor < 0 && errno == ENOENT;
    if (descriptor < 0)
        return *is_gone ? NULL : error_from_errno(errno, "cannot write %s", path);
    const off_t bytes_before = lseek(descriptor, 0, SEEK_END);
    int failure = dprintf(descriptor, "%s", text) < 0 ? errno : 0;
    /* NFS may report a failed write only when the file is closed. */
    if (close(descriptor))
        failure = errno;
    if (failure && truncate(path, bytes_before))
        return error_from_errno(failure, "cannot write %s, which may now end in mid-line", path);
    return failure ? error_from_errno(failure, "cannot write %s", path) : NULL;
}

/* Returns zero, or the errno of the failure. */
static int sync_path(const char *path)
{
    const int descriptor = open(path, O_RDONLY);
    /* EINVAL comes from a file system that has nothing to sync. */
    const int failure = descriptor < 0 || (fsync(descriptor) && errno != EINVAL) ? errno : 0;
    if (descriptor >= 0)
        close(descriptor);
    return failure;
}

Error *file_sync(const char *path)
{
    const int failure = sync_path(path);
    return failure ? error_from_errno(failure, "cannot write %s", path) : NULL;
}

Error *file_sync_unless_gone(const char *path)
{
    const int failure = sync_path(path);
    return failure && failure != ENOENT ? error_from_errno(failure, "cannot write %s", path) : NULL;
}

bool file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool file_is_shared(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && (S_ISLNK(status.st_mode) || status.st_nlink > 1);
}

bool file_is_same(const char *one_path, const char *other_path)
{
    struct stat one, other;
    return stat(one_path, &one) == 0 && stat(other_path, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}
