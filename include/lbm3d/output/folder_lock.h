/* The lock that keeps two runs out of one output folder. It is held on a regular file, since on NFS
 * and Lustre a folder's lock holds on one node only. A file system without locks goes unguarded. */
#pragma once

#include "lbm3d/base/error.h"

typedef struct {
    char *path; /* of the lock's file; NULL unless the lock is held */
    int descriptor;
} FolderLock;

/* Takes the lock of an existing folder, or fails at once if another run has it. */
Error *folder_lock_take(const char *folder, FolderLock *lock);

/* Lets go of a lock, if it is held, and removes its file. */
void folder_lock_release(FolderLock *lock);

/* Gives a run that has just been killed a few seconds to let go of the folder. Writes nothing. */
Error *folder_lock_await(const char *folder);
