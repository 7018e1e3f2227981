/* Histories: CSV files with rows for each of some steps. The first column is the step. */
#pragma once

#include "lbm3d/io/manifest.h"

/* Names with commas between them, without the step. */
typedef struct {
    const char *required;
    const char *optional; /* may follow those, all or none; NULL if there are none */
    bool is_extensible;   /* a file may have any other names in the place of the optional ones */
} CsvColumns;

/* What a history holds, up to some step and beyond it. */
typedef struct {
    bool has_header;
    const char *further; /* the names after the required ones, as an interned string */
    int64_t last_step;   /* of the rows up to that step; negative if there are none */
    bool has_later_rows; /* whole ones */
    bool torn;           /* it ends in mid-line */
    bool edited;         /* it has a line that lbm3d would not have written */
} CsvContents;

/* Surveys the file at `path`. One that is missing or unreadable has no header and no rows. */
CsvContents csv_scan(const char *path, CsvColumns columns, int64_t step);

/* A history that a run appends to. */
typedef struct {
    char *path;
    CsvColumns columns;
    bool has_optional;
    const char *further; /* as in CsvContents */
    int64_t last_step;   /* negative before the first row */
} CsvHistory;

/* Makes the file ready for the rows after `step`, without any that it has. An edited file is set
 * aside, and the new one gets the rows that can still be read from it. The caller has set `path`,
 * `columns` and `has_optional`; a file keeps any further columns that it has. */
Error *csv_continue(Manifest *manifest, CsvHistory *history, int64_t step);

typedef struct {
    int64_t step;
    const double *values; /* a row after a row, each with the optional columns too */
    int count;
} CsvRows;

/* Appends the rows, unless the history has that step, with NaN in the columns that they lack. A
 * file that is gone begins again. */
Error *csv_append(Manifest *manifest, CsvHistory *history, const CsvRows *rows);
