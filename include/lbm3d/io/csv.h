/* Histories: one row for each of some steps. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

/* Starts a file whose columns are the step and then `columns`, which has commas between them. A
 * file that is already there keeps its rows up to `kept_step`. */
Error *csv_start(const char *path, const char *columns, int64_t kept_step);

Error *csv_append(const char *path, int64_t step, const double *values, size_t count);

/* Where a history passes a step. */
typedef struct {
    int64_t last_step; /* of the rows up to that step; negative if there are none */
    size_t bytes;      /* of the header and those rows */
    bool has_later_rows;
} CsvCut;

/* A missing file has no rows, and a row without its line end does not count. */
CsvCut csv_find_cut(const char *path, int64_t step);
