/* All that host code sees of the lattice kernels: their arguments, and a table of launchers for
 * each back end and precision. Everything is in lattice units, and every pointer is to the memory
 * of the device that runs the kernel. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/tally.h"

#define SOUND_SPEED 0.57735026918962576 /* 1/sqrt(3) cells a step */

/* The components of a lattice; moments.h gives their meaning. */
enum { M_RHO, M_X, M_Y, M_Z, M_XX, M_YY, M_ZZ, M_XY, M_XZ, M_YZ, MOMENTS };

typedef struct {
    double tau;
    double acceleration[3];
    unsigned wall_faces;
    double wall_velocity[FACES][3];
} StepPhysics;

/* The cells from `begin` up to `end`. */
typedef struct {
    int begin[3], end[3];
} Part;

typedef struct {
    FieldView from;
    void *to; /* laid out like `from` */
    StepPhysics physics;
    Part part; /* that a march updates; along x it begins and ends at a tile's edge, or the box's */
    int depth; /* planes that a march takes a tile through */
    /* A cell that becomes unsound lowers *fault to fault_base + its rank in the view. */
    uint64_t *fault, fault_base;
} StepArgs;

/* A marching step for tiles of width x height cells. */
typedef struct {
    int width, height;
    int resident; /* tiles that one processor works on at a time */
    int max_depth;
    size_t shared_bytes;
    void (*launch)(const StepArgs *args, Stream stream);
} MarchKernel;

/* Cells of a lattice, with the velocity seen along the user's axes. */
typedef struct {
    FieldView field;
    int storage_axis[3];
    double half_acceleration[3]; /* by which the stored velocity leads the fluid's */
} FluidView;

typedef struct {
    double density_excess; /* density - 1 */
    double velocity[3];
} FluidCell;

typedef struct {
    FluidView fluid;
    const FluidCell *values; /* dense */
} SetArgs;

typedef struct {
    double velocity;                  /* of one cell a step */
    double pressure, pressure_offset; /* of a density excess of one, and of none */
} SampleScale;

typedef struct {
    FluidView fluid;
    SampleScale scale;
    void *velocity,
        *pressure; /* dense, in the lattice's precision; three numbers a cell, and one */
} SampleArgs;

typedef struct {
    FluidView fluid;
    FieldView remembered; /* three components */
} ChangeArgs;

/* What the reductions put where in a Tally. */
enum { TOTAL_SPEED_SQUARED, TOTAL_DENSITY_EXCESS };
enum { CHANGE_DIFFERENCE, CHANGE_NORM };

/* A launcher visits a box of `cells`, and may return before the device has finished. A reduction
 * writes up to TALLY_MAX_PARTS tallies and returns their number. */
typedef struct {
    const MarchKernel *marches;
    int march_count;
    void (*gather_step)(const int cells[3], const StepArgs *args, Stream stream);
    void (*set)(const int cells[3], const SetArgs *args, Stream stream);
    void (*sample)(const int cells[3], const SampleArgs *args, Stream stream);
    void (*transfer)(const int cells[3], const TransferArgs *args, Stream stream);
    void (*sum_groups)(const int cells[3], const GroupArgs *args, Stream stream);
    int (*totals)(const int cells[3], const FluidView *fluid, Tally *parts);
    int (*change)(const int cells[3], const ChangeArgs *args, Tally *parts);
} KernelTable;

#ifdef __cplusplus
extern "C" {
#endif
const KernelTable *kernels_cpu_fp32(void);
const KernelTable *kernels_cpu_fp64(void);
const KernelTable *kernels_cuda_fp32(void);
const KernelTable *kernels_cuda_fp64(void);
#ifdef __cplusplus
}
#endif
