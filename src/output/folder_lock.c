#include "lbm3d/output/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_NAME "lbm3d.lock"

static Error *lock_file(const char *folder, int descriptor, int kind, int tenths_of_a_second)
{
    while (flock(descriptor, kind | LOCK_NB) && errno == EWOULDBLOCK) {
        if (tenths_of_a_second-- == 0)
            return error_new(
                STATUS_INPUT,
                "another run is writing to %s; wait for it, or choose another --output", folder);
        g_usleep(G_USEC_PER_SEC / 10);
    }
    return NULL;
}

/* A run that ends unlinks the file, and a copy of the folder may link to it. */
static bool is_only_name(const char *path, int descriptor)
{
    struct stat held, named;
    if (fstat(descriptor, &held) || stat(path, &named) || held.st_ino != named.st_ino)
        return false;
    return held.st_nlink <= 1 || held.st_size > 0 || unlink(path) != 0;
}

Error *folder_lock_take(const char *folder, FolderLock *lock)
{
    g_autofree char *path = g_build_filename(folder, LOCK_NAME, NULL);
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return error_from_errno(errno, "cannot write in %s", folder);
        Error *error = lock_file(folder, descriptor, LOCK_EX, 0);
        if (!error && is_only_name(path, descriptor)) {
            *lock = (FolderLock){g_steal_pointer(&path), descriptor};
            return NULL;
        }
        close(descriptor);
        TRY(error);
    }
}

/* lbm3d writes nothing into the file, so one with content is somebody else's, and stays. */
void folder_lock_release(FolderLock *lock)
{
    struct stat held, named;
    if (!lock->path)
        return;
    if (!fstat(lock->descriptor, &held) && !stat(lock->path, &named) &&
        held.st_ino == named.st_ino && held.st_size == 0)
        unlink(lock->path);
    close(lock->descriptor);
    g_clear_pointer(&lock->path, g_free);
}

Error *folder_lock_await(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LOCK_NAME, NULL);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    Error *error = lock_file(folder, descriptor, LOCK_SH, 50);
    close(descriptor);
    return error;
}
