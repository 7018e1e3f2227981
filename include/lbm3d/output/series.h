/* The time series of field files, and its index for ParaView. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/case/case.h"
#include "lbm3d/io/xdmf.h"
#include "lbm3d/output/output_files.h"
#include "lbm3d/output/snapshot.h"

/* Snapshots of one shape. ParaView would read them all with the shape of the first. */
typedef struct {
    XdmfIndex index;
    int cells[3];
    int64_t last_step;
} Stretch;

typedef struct {
    const char *folder;
    Manifest *manifest;
    unsigned fields; /* a mask of Quantity; a series of none writes nothing */
    Box region;
    GArray *stretches; /* on the root rank. Only the last stays once it is written */
    SnapshotWriter writer;
    int64_t pending_step;   /* of the snapshot that has yet to join the series, or negative */
    const World *world;     /* set once the index on the disk lacks a snapshot; otherwise NULL */
    double next_index_time; /* the clock time from which the index may be written again */
} Series;

/* The cells that snapshots hold. */
Error *series_region(const OutputOptions *options, const Domain *domain, Box *region);

Series series_start(const char *folder, Manifest *manifest, unsigned fields, const Box *region);
void series_clear(Series *series);

/* Puts an earlier run's file into the index. A damaged one is left out, with a warning. */
Error *series_recover(Series *series, const Domain *domain, const OutputFile *file, Log *log);

/* If the next snapshot will begin a new index. */
void series_warn_of_shape(const Series *series, Log *log);

/* An empty index is removed. */
Error *series_write_index(Series *series);

/* The rest is collective. A snapshot may still be on its way to the disk after it is added. It
 * joins the series at a poll that finds it written, or else at the finish, which waits. A poll
 * writes the index only so often that it takes a fiftieth of the time. */
Error *series_add(Series *series, Simulation *simulation);
Error *series_poll(Series *series);
Error *series_finish(Series *series);
