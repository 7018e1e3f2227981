/* The time series of field files, and its index for ParaView. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/case/case.h"
#include "lbm3d/flow/flow.h"
#include "lbm3d/io/array.h"

typedef struct {
    const char *folder;
    ArraySpec arrays[OUTPUT_FIELDS];
    OutputField contents[OUTPUT_FIELDS]; /* of each array */
    int array_count;
    GString *index;
} Series;

/* `fields` is a mask of OutputField. A series of none writes nothing. */
Series series_start(const char *folder, unsigned fields, Precision precision);
void series_clear(Series *series);

/* Puts an earlier run's file into the index. One that cannot be read is left out, with a warning.
 */
Error *series_recover(Series *series, const Domain *domain, const char *path, Log *log);

/* An empty index is removed. */
Error *series_write_index(const Series *series);

/* Collective. */
Error *series_add(Series *series, Flow *flow);
