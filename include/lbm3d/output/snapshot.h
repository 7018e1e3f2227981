/* One file of fields: what it holds, and writing it. */
#pragma once

#include "lbm3d/diagnostics/quantities.h"
#include "lbm3d/io/background.h"

typedef struct {
    double time;
    Domain part;
    int64_t domain_cells[3];
    ArraySpec arrays[QUANTITIES];
    Quantity quantities[QUANTITIES];
    int count;
} Snapshot;

/* Describes the snapshot in the file at `path`, leaving out its `quantities`. */
Error *snapshot_of_file(const char *path, Snapshot *snapshot);

/* Describes a snapshot of the flow. `fields` is a mask of Quantity. The solid cells and the
 * averages come with them, where the flow has them. */
Snapshot snapshot_of_flow(Simulation *simulation, unsigned fields, const Box *region);

/* Writes one snapshot at a time. It starts as zeros, and must not move. */
typedef struct {
    Snapshot snapshot;
    GridFile file;
    Buffer copy; /* of the arrays, in the host's memory */
    size_t copy_bytes;
    Background background;
} SnapshotWriter;

/* Collective. Takes the writer's snapshot from the flow. A large one is copied to the host, if
 * there is room, and written while the flow goes on; HDF5 must then be left alone until the finish.
 */
Error *snapshot_begin(SnapshotWriter *writer, const char *path, Simulation *simulation,
                      const Box *region);

/* Whether the background thread is still writing. */
static inline bool snapshot_is_being_written(const SnapshotWriter *writer)
{
    return writer->background.thread && !writer->background.done;
}

/* Collective. Waits until the partial file is whole, and closes it. */
Error *snapshot_finish(SnapshotWriter *writer);

/* Frees the writer's copy of the arrays, and removes a file that was not finished. */
void snapshot_writer_clear(SnapshotWriter *writer);
