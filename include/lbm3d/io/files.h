/* Writing files so that each is either whole or absent. A file is written under its partial name,
 * and manifest_publish then gives it its final name. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>
#include <stdio.h>

#define PARTIAL_SUFFIX ".partial"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* The name under which `path` is written until it is whole. The caller frees it. */
char *file_partial_path(const char *path);

/* Opens an empty partial file of `path` for writing and reading. */
Error *file_open_partial(const char *path, FILE **file);

/* Closes a partial file. If any write to it failed, removes it and reports the cause. */
Error *file_close_partial(const char *path, FILE *file);

/* Writes the partial file of `path` in one call. */
Error *file_write_partial(const char *path, const void *content, size_t bytes);

/* Adds to the end of a file: all of the text, or after a failure none of it. A missing file is no
 * failure: it stays missing, and `is_gone` tells. */
Error *file_append(const char *path, const char *text, bool *is_gone);

/* Waits until a file, or a folder's list of names, is on the disk. */
Error *file_sync(const char *path);

/* The same for a finished file, which a user may move away at any moment. */
Error *file_sync_unless_gone(const char *path);

/* Whether anything has this name, even a broken symbolic link. */
bool file_exists(const char *path);

/* Whether a write to `path` would also change another name's content, through a link. */
bool file_is_shared(const char *path);

/* Whether both paths exist and lead to one file. */
bool file_is_same(const char *one_path, const char *other_path);
