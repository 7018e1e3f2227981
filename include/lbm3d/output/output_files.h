/* The names of a run's files. */
#pragma once

#include "lbm3d/io/csv.h"

typedef enum {
    FILE_INDEX,
    FILE_CASE,
    FILE_SUMMARY,
    /* Histories. Of all but the first there is one for each of some names. */
    FILE_MONITOR,
    FILE_FORCES,
    FILE_FLOW,
    FILE_PROBE,
    /* Of these there is one for each of some steps. */
    FILE_FIELDS,
    FILE_EARLIER_INDEX,
    FILE_PICTURE,
    FILE_CHECKPOINT,
    FILE_KINDS
} FileKind;

typedef struct {
    char *path;
    FileKind kind;
    int64_t step; /* negative if the name has none */
    bool partial; /* left unfinished by a run that was cut off */
} OutputFile;

/* "out/fields_000000100.h5". The step is ignored for a kind that has none; the folder may be "". */
char *output_path(const char *folder, FileKind kind, int64_t step);

static inline bool output_is_history(FileKind kind)
{
    return kind >= FILE_MONITOR && kind < FILE_FIELDS;
}

/* Whether the files of this kind carry the name of a body, a face or a probe. */
static inline bool output_is_named(FileKind kind)
{
    return kind > FILE_MONITOR && kind < FILE_FIELDS;
}

/* "out/forces_wing.csv" */
char *output_named_path(const char *folder, FileKind kind, const char *name);

/* The columns of a kind of history. */
CsvColumns output_columns(FileKind kind);

/* Whether the last part of `file->path` is a name that a run could write. Fills in the rest. */
bool output_recognise(OutputFile *file);

/* An array of OutputFile, and a history to go in it. */
GArray *output_files_new(void);
void output_files_add(GArray *files, const char *folder, FileKind kind, const char *name);

/* Visits the files of a folder that have such names, whoever wrote them, in any order and without
 * holding them. A folder that does not exist has none. */
typedef Error *OutputVisitor(const OutputFile *file, void *context);
Error *output_files_visit(const char *folder, OutputVisitor *visit, void *context);

/* The same files as an array of OutputFile, by step: all, or the whole checkpoints. */
Error *output_files_read(const char *folder, GArray **files);
Error *output_files_read_checkpoints(const char *folder, GArray **files);

static inline const OutputFile *output_file_at(const GArray *files, unsigned index)
{
    return &g_array_index(files, OutputFile, index);
}
