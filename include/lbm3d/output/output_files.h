/* The names of a run's files. */
#pragma once

#include "lbm3d/io/csv.h"

typedef enum {
    FILE_INDEX,
    FILE_SURFACE_INDEX,
    FILE_CASE,
    FILE_SUMMARY,
    /* Histories. Of all but the first there is one for each of some names. */
    FILE_MONITOR,
    FILE_FORCES,
    FILE_FLOW,
    FILE_PROBE,
    FILE_HEAT,
    FILE_SCALAR,
    /* Of these there is one for each of some steps. */
    FILE_FIELDS,
    FILE_EARLIER_INDEX,
    FILE_PICTURE,
    FILE_SURFACE, /* and one for each body */
    FILE_CHECKPOINT,
    FILE_KINDS
} FileKind;

typedef struct {
    char *path;
    FileKind kind;
    int64_t step; /* negative if the name has none */
    bool partial; /* left unfinished by a run that was cut off */
} OutputFile;

/* Returns a path such as "out/fields_000000100.h5", which the caller frees. The step is ignored for
 * a kind that has none, and the folder may be "". */
char *output_path(const char *folder, FileKind kind, int64_t step);

/* Whether the files of this kind are CSV histories. */
static inline bool output_is_history(FileKind kind)
{
    return kind >= FILE_MONITOR && kind < FILE_FIELDS;
}

/* Whether the files of this kind carry the name of a body, a face, a probe or a scalar. */
static inline bool output_is_named(FileKind kind)
{
    return kind > FILE_MONITOR && kind < FILE_FIELDS;
}

/* Returns a path such as "out/forces_wing.csv", which the caller frees. */
char *output_named_path(const char *folder, FileKind kind, const char *name);

/* Returns a path such as "out/surface_wing_000000100.h5", which the caller frees. */
char *output_surface_path(const char *folder, const char *body, int64_t step);

/* Returns the body's name in the path of a FILE_SURFACE, which the caller frees. */
char *output_surface_body(const char *path);

/* The columns of a kind of history. */
CsvColumns output_columns(FileKind kind);

/* Whether the last part of `file->path` is a name that a run could write. Fills in the rest. */
bool output_recognise(OutputFile *file);

/* Returns an empty array of OutputFile, which owns the paths. The caller frees it. */
GArray *output_files_new(void);

/* Appends a history to such an array. `name` is that of its body, face or probe. */
void output_files_add(GArray *files, const char *folder, FileKind kind, const char *name);

/* Visits the files of a folder that have such names, whoever wrote them, in any order and without
 * holding them. A folder that does not exist has none. */
typedef Error *OutputVisitor(const OutputFile *file, void *context);
Error *output_files_visit(const char *folder, OutputVisitor *visit, void *context);

/* Lists the files that output_files_visit would visit, by step. The caller frees the array. */
Error *output_files_read(const char *folder, GArray **files);

/* Lists a folder's checkpoints by step, without partial ones. The caller frees the array. */
Error *output_files_read_checkpoints(const char *folder, GArray **files);

/* The element at `index` of an array of OutputFile. */
static inline const OutputFile *output_file_at(const GArray *files, unsigned index)
{
    return &g_array_index(files, OutputFile, index);
}
