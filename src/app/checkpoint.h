/* The whole state of a run in one file, whatever ranks and device wrote it. docs/restarts.md gives
 * the layout. */
#pragma once

#include "lbm3d/flow/steady.h"
#include "lbm3d/io/array.h"

enum { CHECKPOINT_VERSION = 1 };

typedef enum { STORED_MOMENTS, STORED_STEADY, STORED_ARRAYS } StoredArray;

typedef struct {
    int64_t version, step;
    uint64_t lineage; /* see restart_lineage */
    double time;
    Domain domain;
    KeptUnits units;
    double density;
    StepPhysics physics;
    int64_t wall_faces;
    int64_t steady_step; /* negative if there is no array for the steady stop */
    double steady_change;
    uint64_t checksums[STORED_ARRAYS], case_checksum;
    char *case_text;
    Precision precision;
} CheckpointHeader;

enum { CHECKPOINT_ATTRIBUTES = 18 };

/* The first is the version, and the last the arrays' checksums. */
void checkpoint_attributes(CheckpointHeader *header, Attribute attributes[CHECKPOINT_ATTRIBUTES]);

/* Returns how many arrays the file has. */
int checkpoint_arrays(const CheckpointHeader *header, ArraySpec arrays[STORED_ARRAYS]);

/* The first of the settings, other than the viscosity, that the plan has changed; NULL if none. */
const char *checkpoint_changed_setting(const CheckpointHeader *header, const FlowPlan *plan);

/* Whether the header's measure of steadiness holds for a run with this plan. */
bool checkpoint_steady_applies(const CheckpointHeader *header, const FlowPlan *plan);

/* The rest is collective, and `steady` is NULL for a run without the steady stop. */

/* The file gets its name only when it is on the disk and has been read back. */
Error *checkpoint_write(const char *path, Flow *flow, Steady *steady, const char *case_text,
                        uint64_t lineage);

/* Reads all of a file against its checksums. Damage gives STATUS_INPUT, and so does a later format,
 * which leaves its number in the header. The header has no case_text. */
Error *checkpoint_verify(const World *world, const char *path, CheckpointHeader *header);

/* The header is the file's own, and its grid is the flow's. */
Error *checkpoint_load(const char *path, const CheckpointHeader *header, Flow *flow,
                       Steady *steady);
