/* One rank's part of the lattice, and its step.
 *
 * Everything here is in lattice units and along the user's axes; the turn to the storage axes stays
 * inside. Boxes are in cells of the whole domain. */
#pragma once

#include "lbm3d/grid/halo.h"
#include "lbm3d/lbm/boundary.h"
#include "lbm3d/lbm/cuda_graph.h"
#include "lbm3d/lbm/sponge.h"
#include "lbm3d/lbm/tiling.h"

typedef struct {
    LatticeOptions options;
    const KernelTable *kernels;
    StepPhysics stored_physics; /* along the storage axes, with this rank's faces */
    Tiling tiling;
    Quantiser quantiser;
    Field now, next;
    GatherScatter halo;     /* of whole cells */
    GatherScatter crossing; /* of the populations that a step needs, if cells store those */
    Field unpacked;         /* with its halo, for a recast of q16 */
    GatherScatter unpacked_halo;
    Boundary boundary;
    Sponge sponges[FACES];
    Stream interior_stream, halo_stream;
    GraphCache graphs;
    Buffer fault;   /* a code for StepArgs, and one for the coding */
    Buffer staging; /* for reductions, and for cells on their way to or from the host */
} Lattice;

#define NO_FAULT ((uint64_t)INT64_MAX)

/* The first cell to become unsound, or to leave the ranges of q16. */
typedef struct {
    int steps; /* after how many steps of a call; zero if none did */
    int cell[3];
} Fault;

/* The device memory that lattice_create takes. Of the physics, only the faces' kinds matter. */
double lattice_bytes(const LatticeOptions *options);

/* The shape of `now` and `next`. */
FieldShape lattice_field_shape(const LatticeOptions *options);

/* The lattice starts as zeros. After a failure it must still be destroyed. */
Error *lattice_create(const LatticeOptions *options, Lattice *lattice);
void lattice_destroy(Lattice *lattice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lattice, lattice_destroy)

/* `next` holds nothing between steps, so its memory can serve something else there. */
void lattice_release_spare(Lattice *lattice);
Error *lattice_restore_spare(Lattice *lattice);

/* Or it keeps a copy of the state, to go back to before the next step. */
Error *lattice_save(Lattice *lattice);
void lattice_revert(Lattice *lattice);

/* A step may leave solid cells out, so `next` must have them too. */
Error *lattice_spread_solids(Lattice *lattice);

/* Some of a field's cells, indexed along the user's axes. */
FieldView lattice_box_view(const Lattice *lattice, const Field *field, const Box *box);

/* A step goes from `now` to `next`, and then the two change places. */
StepArgs lattice_step_args(const Lattice *lattice);
BoundaryArgs lattice_boundary_args(const Lattice *lattice);
void lattice_swap(Lattice *lattice);

/* StepArgs.seed, for the step that has `before` steps before it. */
uint32_t lattice_step_seed(const Lattice *lattice, int64_t before);

/* The exchange that a step needs. */
static inline GatherScatter *lattice_step_halo(Lattice *lattice)
{
    return lattice->options.scheme == SCHEME_POPULATIONS ? &lattice->crossing : &lattice->halo;
}

typedef struct {
    int64_t first;              /* the number of steps before these, on which the dither depends */
    int count;                  /* at least one */
    const FaceFactors *factors; /* one for each */
} Steps;

/* Collective. */
Error *lattice_advance(Lattice *lattice, const Steps *steps, Fault *fault);

/* Collective. Whether anything but a collision has left the ranges of q16. */
Error *lattice_find_overflow(const Lattice *lattice, bool *found);

/* Collective. Fills the ghost cells as the next step will, for whatever looks at a cell's
 * neighbours.
 */
void lattice_fill_ghosts(Lattice *lattice, const FaceFactors *factors);

/* Collective. Merges the parts that a reduction left in the staging buffer, and then the ranks. */
Error *lattice_finish_reduction(const Lattice *lattice, int part_count, Tally *total);
