/* A case: a file of settings, with overrides applied, defaults filled in and each value checked. */
#pragma once

#include "lbm3d/setup/options.h"
#include "lbm3d/setup/schedule.h"

typedef struct {
    bool given;
    double min[3], max[3];
} OutputBox;

typedef struct {
    IntervalOptions interval;
    unsigned fields;       /* a mask of Quantity */
    const char *directory; /* NULL if not given */
    bool pictures;
    OutputBox box;
    int64_t stride;
} OutputOptions;

typedef struct {
    IntervalOptions interval;
    double every_minutes; /* of wall-clock time; zero if `interval` is given */
    bool at_end;
    int64_t keep;
} CheckpointOptions;

typedef struct {
    FlowOptions flow;
    TimeOptions time;
    OutputOptions output;
    IntervalOptions monitor;
    ProbeList probes;
    CheckpointOptions checkpoint;
} CaseOptions;

typedef struct {
    CaseOptions options;
    GPtrArray *files;  /* the paths of the case file and of all that it includes */
    struct Node *tree; /* owns the strings and the lists in `options` */
} Case;

/* `overrides` is a NULL-terminated list of KEY=VALUE, or NULL. Without a path they are the whole
 * case. After a failure the case must still be cleared. */
Error *case_read(const char *path, const char *const *overrides, Case *the_case);
void case_clear(Case *the_case);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

/* If the error names a setting, adds where that was written. The error may be NULL. */
Error *case_locate(const Case *the_case, Error *error);

/* How the case.cfg of an output folder begins. Such a file may be larger than a typed one. */
#define CASE_HEADING "# The case as lbm3d "

/* The case as the text of a file, with its defaults filled in and marked. A path that was typed as
 * a relative one is made relative to `folder`, which exists, or absolute if that is NULL. The
 * caller frees the text. */
char *case_text(const Case *the_case, const char *folder);

/* Refuses a case whose text would be too large to read again. */
Error *case_check_recordable(const char *text);

/* The Markdown table of all settings. */
char *case_reference(void);
