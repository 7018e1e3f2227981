/* Preloaded into lbm3d, this makes a local disk behave like a cluster's. It touches only files
 * whose names end in .h5.partial, and environment variables choose what it does:
 *
 *   DISK_FALLOCATE_ERRNO  reserving space fails with this errno
 *   DISK_FULL_RANK        this rank's large writes fail with ENOSPC, in files whose names
 *   DISK_FULL_NAME          hold this text
 *   DISK_FULL_AT_SYNC     that rank learns of the failure only from fsync, as on NFS
 *   DISK_LOG              each write, and each creation of any file, adds a line to this file */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { LARGE_WRITE_BYTES = 256 };

static bool is_named(int descriptor, const char *text)
{
    char link[64], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, path, sizeof path - 1) < 0)
        return false;
    const char *suffix = strstr(path, ".h5.partial");
    return suffix && !strcmp(suffix, ".h5.partial") && strstr(strrchr(path, '/'), text);
}

static void note(const char *event, const char *detail)
{
    const char *path = getenv("DISK_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s %s\n", event, detail);
        fclose(log);
    }
}

static bool is_full(int descriptor)
{
    const char *victim = getenv("DISK_FULL_RANK"), *rank = getenv("OMPI_COMM_WORLD_RANK");
    return victim && rank && !strcmp(victim, rank) &&
           is_named(descriptor, getenv("DISK_FULL_NAME"));
}

static bool write_fails(int descriptor, size_t bytes)
{
    if (is_named(descriptor, ""))
        note("write", "");
    const bool fails =
        bytes >= LARGE_WRITE_BYTES && is_full(descriptor) && !getenv("DISK_FULL_AT_SYNC");
    errno = fails ? ENOSPC : 0;
    return fails;
}

ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset)
{
    return write_fails(descriptor, bytes) ? -1 : REAL(pwrite)(descriptor, data, bytes, offset);
}

ssize_t writev(int descriptor, const struct iovec *pieces, int count)
{
    return write_fails(descriptor, count ? pieces->iov_len : 0)
               ? -1
               : REAL(writev)(descriptor, pieces, count);
}

ssize_t pwritev(int descriptor, const struct iovec *pieces, int count, off_t offset)
{
    return write_fails(descriptor, count ? pieces->iov_len : 0)
               ? -1
               : REAL(pwritev)(descriptor, pieces, count, offset);
}

int fsync(int descriptor)
{
    if (!is_full(descriptor))
        return REAL(fsync)(descriptor);
    errno = ENOSPC;
    return -1;
}

static int fallocate_errno(int descriptor)
{
    const char *number = getenv("DISK_FALLOCATE_ERRNO");
    return number && is_named(descriptor, "") ? atoi(number) : 0;
}

int fallocate(int descriptor, int mode, off_t offset, off_t bytes)
{
    errno = fallocate_errno(descriptor);
    return errno ? -1 : REAL(fallocate)(descriptor, mode, offset, bytes);
}

int posix_fallocate(int descriptor, off_t offset, off_t bytes)
{
    const int failure = fallocate_errno(descriptor);
    return failure ? failure : REAL(posix_fallocate)(descriptor, offset, bytes);
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (flags & O_CREAT)
        note("create", path);
    return REAL(open)(path, flags, mode);
}
