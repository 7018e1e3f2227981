/* Tables of time and value, as spreadsheets and instruments write them. */
#pragma once

#include "lbm3d/base/error.h"

typedef struct {
    double time, value;
} TableRow;

/* Reads the text of a table into a new array of two or more TableRow, in the order of their times.
 * `path` is for messages. The caller frees the array, after a failure too. */
Error *table_parse(const char *path, GBytes *content, GArray **rows);

/* Calls table_parse for a file. */
Error *table_read(const char *path, GArray **rows);
