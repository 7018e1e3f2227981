/* The record in an output folder of which run wrote it, and of which files are lbm3d's own. Every
 * file there is replaced or removed through these calls, which destroy only what lbm3d wrote.
 * docs/running.md gives the format. Only one rank makes the calls. */
#pragma once

#include "lbm3d/base/log.h"

#include <stdint.h>

#define MANIFEST_NAME "lbm3d-manifest.jsonl"

typedef struct {
    uint64_t lineage;           /* a hash of how the run began, which its restarts inherit */
    uint64_t geometry_checksum; /* of its solid cells and cut links */
    bool knows_geometry;        /* false for a folder from before manifests */
    char *case_text;            /* its settings; NULL if they are unknown */
} RunIdentity;

typedef struct {
    char *folder;
    Log *log; /* is told of each file that is set aside */
    bool has_run;
    RunIdentity run;
    GHashTable *files; /* the fingerprints of each name */
    bool edited;       /* the manifest's own file has a line that lbm3d did not write */
} Manifest;

typedef enum {
    OWNERSHIP_ABSENT,  /* nothing has the name */
    OWNERSHIP_OWN,     /* the file is as lbm3d wrote it */
    OWNERSHIP_EDITED,  /* lbm3d wrote a file of this name, and it has changed since */
    OWNERSHIP_FOREIGN, /* lbm3d wrote none */
} Ownership;

typedef enum {
    RECORD_CONTENT,   /* a file that stays as it is written */
    RECORD_UNTRACKED, /* likewise, but not held in memory, since this run will not touch it again */
    RECORD_NAME,      /* a file that grows; whoever reads it must look for edits */
} RecordKind;

/* Reads a folder's manifest, which need not exist. The result must be cleared even on failure. */
Error *manifest_read(const char *folder, Log *log, Manifest *manifest);

/* Frees the manifest's memory, and leaves its file alone. */
void manifest_clear(Manifest *manifest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Manifest, manifest_clear)

/* Whose the file at `path`, in the manifest's folder, is. */
Ownership manifest_ownership(const Manifest *manifest, const char *path);

/* Whether lbm3d wrote a file at `path`, which may be gone. */
bool manifest_lists(const Manifest *manifest, const char *path);

/* The names of all such files. The caller frees the list, but not the names. */
GList *manifest_names(const Manifest *manifest);

/* Records a copy of the identity of the folder's run, in memory until manifest_write. */
void manifest_set_run(Manifest *manifest, const RunIdentity *run);

/* Records the file at `path` as lbm3d's own, in memory until manifest_write. */
void manifest_adopt(Manifest *manifest, const char *path, RecordKind kind);

/* Records that lbm3d wrote a file at `path` that has changed since, in memory until manifest_write.
 */
void manifest_adopt_edited(Manifest *manifest, const char *path);

/* Writes the manifest anew, without the files that are gone. The folder must exist. */
Error *manifest_write(Manifest *manifest);

/* Records the partial file of `path`, and gives it that name. A file that had the name is replaced
 * if it is lbm3d's own, and is otherwise set aside. */
Error *manifest_publish(Manifest *manifest, const char *path, RecordKind kind);

/* Removes the file at `path` if it is lbm3d's own, and otherwise sets it aside. */
Error *manifest_remove(Manifest *manifest, const char *path);

/* Renames a file to kept_<n>_<name> with the first free n, and warns of it. */
Error *manifest_set_aside(Manifest *manifest, const char *path);
