/* The time series of field files, and its index for ParaView. */
#pragma once

#include "snapshot.h"

#include "lbm3d/base/log.h"
#include "lbm3d/case/case.h"
#include "lbm3d/io/xdmf.h"

typedef struct {
    const char *folder;
    unsigned fields; /* a mask of Quantity; a series of none writes nothing */
    Box region;
    XdmfIndex index; /* on the root rank */
    SnapshotWriter writer;
    bool pending; /* its snapshot has yet to join the series */
} Series;

/* The cells that snapshots hold. */
Error *series_region(const OutputOptions *options, const Domain *domain, Box *region);

Series series_start(const char *folder, unsigned fields, const Box *region);
void series_clear(Series *series);

/* Puts an earlier run's file into the index. One that cannot be read is left out, with a warning.
 */
Error *series_recover(Series *series, const Domain *domain, const char *path, Log *log);

/* An empty index is removed. */
Error *series_write_index(Series *series);

/* The rest is collective. A snapshot may still be on its way to the disk after it is added. It
 * joins the series at a poll that finds it written, or else at the finish, which waits. */
Error *series_add(Series *series, Flow *flow);
Error *series_poll(Series *series);
Error *series_finish(Series *series);
