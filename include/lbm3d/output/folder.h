/* Taking over the output folder, without destroying anything. Only the root rank calls these. */
#pragma once

#include "lbm3d/case/case.h"
#include "lbm3d/output/folder_lock.h"
#include "lbm3d/output/output_files.h"
#include "lbm3d/setup/plan.h"

typedef struct {
    char *path;
    Manifest *manifest; /* empty on the other ranks */
    const Case *source; /* of this run; its files must survive */
    const Plan *plan;
    const char *restart_path; /* the checkpoint that the run starts from, or NULL */
    bool keeps_restart;       /* that checkpoint is never removed */
    bool passed_damage;       /* the checkpoints after that one are damaged */
    RunIdentity run;          /* this one's */
    bool continues;           /* the run goes on with an earlier one, and may use its case.cfg */
    int64_t kept_step;        /* output up to here stays; negative if none does */
    bool may_discard;         /* the rest */
} Folder;

/* Reads the folder's manifest. A folder that has none gets one in memory, of the files whose
 * content shows that lbm3d wrote them. */
Error *folder_read(const Folder *folder, Log *log);

/* Refuses a folder that a run could not use without destroying something. Changes nothing. */
Error *folder_check(const Folder *folder);

/* Creates the folder at `path`, and any missing folder above it. */
Error *folder_create(const char *path);

/* Creates the folder, locks it against other runs, checks it again, and removes its summary. The
 * caller releases the lock, after a failure too. */
Error *folder_claim(const Folder *folder, FolderLock *lock);

/* Removes the files that do not stay, and records the folder as this run's. */
Error *folder_clean(const Folder *folder);

/* Whether `path` is the case file or a file that the case reads. */
bool folder_is_input(const Folder *folder, const char *path);
