/* The whole state of a run in one file, whatever ranks and device wrote it. docs/restarts.md gives
 * the layout. */
#pragma once

#include "lbm3d/flow/steady.h"
#include "lbm3d/io/array.h"

enum { CHECKPOINT_VERSION = 3 };

typedef enum {
    STORED_STATES,
    STORED_STEADY,
    STORED_MEANS,
    STORED_SPONGES,
    STORED_ARRAYS = STORED_SPONGES + FACES
} StoredArray;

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
    uint64_t geometry_checksum, faces_checksum;
    int64_t sponge_cells[FACES];
    int64_t average_first_step, average_last_step, average_samples;
    double torque_centre[3];
    int64_t collision;          /* a CollisionModel */
    int64_t permeability_sides; /* a Sides; negative for a simulation */
    Measurement measurement;
    uint64_t checksums[STORED_ARRAYS], case_checksum;
    char *case_text;
    Precision precision;
    bool damaged; /* is why reading failed, if it did */
} CheckpointHeader;

/* Frees the case text of a header that was read. */
void checkpoint_header_clear(CheckpointHeader *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckpointHeader, checkpoint_header_clear)

static inline Scheme checkpoint_scheme(const CheckpointHeader *header)
{
    return collision_scheme((CollisionModel)header->collision);
}

enum { CHECKPOINT_CHECKSUMS = 1, CHECKPOINT_MAX_ATTRIBUTES = 39 };

/* Those that the header has; returns their number, which follows from the earlier ones. The first
 * is the version. */
int checkpoint_attributes(CheckpointHeader *header,
                          Attribute attributes[CHECKPOINT_MAX_ATTRIBUTES]);

/* A file has it if it has samples and bodies. */
Attribute checkpoint_mean_loads(const Simulation *simulation);

/* False if the file has no such array. `box` is the part of the domain that it covers. */
bool checkpoint_array(const CheckpointHeader *header, StoredArray stored, ArraySpec *array,
                      Box *box);

/* Where a run keeps an array. */
const Field *checkpoint_field(const Simulation *simulation, const Steady *steady,
                              StoredArray stored);

/* Of the settings of slip and open faces; zero if there are none. */
uint64_t checkpoint_faces_checksum(const Plan *plan);

/* Whether the plan has the header's fluid, forces, boundaries and collision. */
bool checkpoint_is_of_flow(const CheckpointHeader *header, const Plan *plan);

/* Whether the header's measure of steadiness holds for a run with this plan. */
bool checkpoint_steady_applies(const CheckpointHeader *header, const Plan *plan);

/* Whether a run with this plan goes on with the header's averages. */
bool checkpoint_averages_apply(const CheckpointHeader *header, const Plan *plan);

/* Reads a file's header alone, on this rank. The header must be cleared even after a failure. */
Error *checkpoint_read_header(const char *path, CheckpointHeader *header);

/* The rest is collective, and `steady` is NULL for a run without the steady stop. */

/* Writes the partial file of `path`, waits until it is on the disk, and reads it back. */
Error *checkpoint_write_partial(const char *path, Simulation *simulation, Steady *steady,
                                const char *case_text, uint64_t lineage);

/* Reads all of a file against its checksums. The header must be cleared even after a failure. */
Error *checkpoint_verify(const World *world, const char *path, CheckpointHeader *header);

/* The header is the file's own, and its grid is the flow's. */
Error *checkpoint_load(const char *path, const CheckpointHeader *header, Simulation *simulation,
                       Steady *steady);
