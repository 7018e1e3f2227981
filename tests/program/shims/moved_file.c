/* Preloaded into lbm3d, this moves a file away at a chosen moment, as a user might during a run:
 *
 *   MOVE_FROM, MOVE_TO  the file's path, as lbm3d spells it, and its new path
 *   MOVE_AT             it moves just before the call of this number, among those that find it */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static const char *count_call(const char *path)
{
    static int calls;
    const char *from = getenv("MOVE_FROM");
    if (from && !strcmp(path, from) && !access(path, F_OK) && ++calls == atoi(getenv("MOVE_AT")))
        REAL(rename)(path, getenv("MOVE_TO"));
    return path;
}

int stat(const char *path, struct stat *status)
{
    return REAL(stat)(count_call(path), status);
}

int lstat(const char *path, struct stat *status)
{
    return REAL(lstat)(count_call(path), status);
}

FILE *fopen(const char *path, const char *mode)
{
    return REAL(fopen)(count_call(path), mode);
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return REAL(open)(count_call(path), flags, mode);
}

int unlink(const char *path)
{
    return REAL(unlink)(count_call(path));
}

int rename(const char *from, const char *to)
{
    return REAL(rename)(count_call(from), to);
}
