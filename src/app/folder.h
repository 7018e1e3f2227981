/* The output folder: the names of a run's files, and the care not to destroy anything. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

#define INDEX_FILE "fields.xmf2"
#define MONITOR_FILE "monitor.csv"
#define CASE_FILE "case.cfg"
#define CASE_FILE_HEADING "# The case as lbm3d "
#define SUMMARY_FILE "summary.json"

/* The files of which there is one for each of some steps. */
typedef enum { STEP_FIELDS, STEP_PICTURE } StepFile;

typedef struct {
    const char *path;
    const GPtrArray *inputs; /* paths that must survive */
    bool overwrite;
} FolderOptions;

/* "fields_000000100.h5" */
char *folder_step_name(StepFile kind, int64_t step);

/* Refuses a folder that a run could not use without destroying something. Changes nothing. */
Error *folder_check(const FolderOptions *options);

/* Creates the folder, locks it against other runs until the program ends, and removes an earlier
 * run's files. */
Error *folder_claim(const FolderOptions *options);
