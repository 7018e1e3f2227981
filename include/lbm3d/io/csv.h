/* Histories: one row for each of some steps. */
#pragma once

#include "lbm3d/base/error.h"

/* Starts a file whose columns are the step and then `columns`, which has commas between them. */
Error *csv_create(const char *path, const char *columns);

Error *csv_append(const char *path, int64_t step, const double *values, size_t count);
