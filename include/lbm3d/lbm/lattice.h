/* One rank's part of the lattice, and its step.
 *
 * Everything here is in lattice units and along the user's axes; the turn to the storage axes stays
 * inside. Boxes are in cells of the whole domain. */
#pragma once

#include "lbm3d/grid/halo.h"
#include "lbm3d/lbm/tiling.h"

typedef struct {
    const Device *device;
    Partition partition;
    Precision precision;
    StepPhysics physics;
} LatticeOptions;

typedef struct {
    LatticeOptions options;
    const KernelTable *kernels;
    Orientation orientation;
    StepPhysics stored_physics; /* along the storage axes, with this rank's walls */
    Tiling tiling;
    Field now, next;
    GatherScatter halo;
    Stream interior_stream, halo_stream;
    Buffer fault;   /* one code; see StepArgs */
    Buffer staging; /* for reductions, and for cells on their way to or from the host */
} Lattice;

#define NO_FAULT ((uint64_t)INT64_MAX)

/* The first cell to become unsound. */
typedef struct {
    int steps; /* after how many steps of a call; zero if none did */
    int cell[3];
} Fault;

/* The device memory that lattice_create takes. The physics plays no part. */
double lattice_bytes(const LatticeOptions *options);

/* The shape of a field that has `components` numbers for each of this rank's cells. */
FieldShape lattice_field_shape(const LatticeOptions *options, int components);

/* The lattice starts as zeros. After a failure it must still be destroyed. */
Error *lattice_create(const LatticeOptions *options, Lattice *lattice);
void lattice_destroy(Lattice *lattice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lattice, lattice_destroy)

/* Some of this rank's cells in a field of that shape, indexed along the user's axes. */
FieldView lattice_box_view(const Lattice *lattice, const Field *field, const Box *box);

/* A step goes from `now` to `next`, and then the two change places. */
StepArgs lattice_step_args(const Lattice *lattice);
void lattice_swap(Lattice *lattice);

/* Collective. */
Error *lattice_advance(Lattice *lattice, int steps, Fault *fault);
