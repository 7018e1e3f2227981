/* What host code passes to the lattice's kernels. Everything is in lattice units and along the
 * storage axes unless it says otherwise, and every pointer is to the device's memory. */
#pragma once

#include "kernels/lbm/d3q19.h"
#include "kernels/lbm/quantiser.h"
#include "kernels/primitives/arguments.h"

#define SOUND_SPEED 0.57735026918962576 /* 1/sqrt(3) cells a step */

/* moments.h gives their meaning. */
enum { M_RHO, M_X, M_Y, M_Z, M_XX, M_YY, M_ZZ, M_XY, M_XZ, M_YZ, MOMENTS };
enum { FLUID_MOMENTS = M_XX }; /* the density and the velocity */

/* What a cell stores; see state.h. */
typedef enum { SCHEME_MOMENTS, SCHEME_POPULATIONS, SCHEMES } Scheme;

KERNEL_INLINE int scheme_components(Scheme scheme)
{
    return scheme == SCHEME_MOMENTS ? (int)MOMENTS : (int)POPULATIONS;
}

typedef struct {
    double tau, smagorinsky;
    double magic; /* TRT's parameter; zero for another collision */
    double acceleration[3];
    unsigned wall_faces, slip_faces, velocity_faces, pressure_faces;
    unsigned uniform_faces; /* the velocity faces that have one velocity, which a step gets as their
                               `wall_velocity` */
    unsigned guarded_faces; /* the pressure faces that resist backflow; see ghosts.h */
    unsigned driven_faces;  /* the slip faces that the flow passes through; see ghosts.h */
    unsigned filtered_faces; /* the walls whose cells damp their stress; see gather_step.h */
    bool filtered_bodies;    /* the cells beside bodies do too */
    double wall_velocity[FACES][3];
} StepPhysics;

/* The faces that send populations back. */
KERNEL_INLINE unsigned physics_reflecting_faces(const StepPhysics *physics)
{
    return physics->wall_faces | physics->velocity_faces;
}

KERNEL_INLINE unsigned physics_sliding_faces(const StepPhysics *physics)
{
    unsigned sliding = 0;
    for (int face = 0; face < FACES; face++)
        for (int axis = 0; axis < 3; axis++)
            sliding |= physics->wall_velocity[face][axis] != 0 ? 1U << face : 0;
    return sliding & physics->wall_faces;
}

/* The faces that fill the ghost cells behind them. */
KERNEL_INLINE unsigned physics_ghost_faces(const StepPhysics *physics)
{
    return physics->slip_faces | physics->pressure_faces;
}

KERNEL_INLINE unsigned physics_open_faces(const StepPhysics *physics)
{
    return physics->velocity_faces | physics->pressure_faces;
}

/* The cells from `begin` up to `end`. */
typedef struct {
    int begin[3], end[3];
} CellRange;

/* The population scheme's step finds the bodies in a mask for each cell. It has a bit for each link
 * that is cut, and a solid cell has all of those and this one. */
enum { CUT_SOLID = 1 << LINKS };

typedef struct {
    FieldView from;
    void *to; /* laid out like `from` */
    StepPhysics physics;
    FieldView cuts; /* those masks, as uint32_t; it has no data if there are none */
    CellRange
        part;  /* that a step updates; along x it begins and ends at a tile's edge, or the box's */
    int depth; /* planes that a tile is taken through */
    /* A cell that becomes faulty lowers *fault to fault_base + its rank in the view. */
    uint64_t *fault, fault_base;
    Quantiser quantiser;
    uint32_t seed; /* see dither_seed */
} StepArgs;

/* A fluid cell beside a body. */
typedef struct {
    Cell cell;
    float fraction[LINKS]; /* of each link, up to the body; negative if the link is whole */
} WallCell;

/* A face's doubles: three of velocity, or the density excess. They reach one cell beyond the face's
 * rim, and the stride along its normal is zero. */
typedef FieldView FaceValues;

typedef struct {
    double of[FACES]; /* what multiplies each face's velocity */
    double suction;   /* the mean speed at which that draws fluid in through the pressure faces */
} FaceFactors;

typedef struct {
    StepArgs step;   /* a launch over a box of cells begins where `part` does */
    int face;        /* of such a launch */
    bool edges_only; /* gather_step_cell leaves out a cell that touches no second reflecting face */
    FaceValues values[FACES];
    FaceFactors factors;
    const WallCell *wall_cells; /* by their rank in the view */
    int wall_cell_count;
    const int *linkwise_cells; /* those of them that a step must do again */
    int linkwise_count;
} BoundaryArgs;

/* The links that one body cuts at one cell. */
typedef struct {
    int wall_cell;
    unsigned links;
    double arm[3]; /* from the centre for torques, along the user's axes */
} Contact;

enum { LOAD_FORCE = 0, LOAD_TORQUE = 3, LOAD_COMPONENTS = 6 };

typedef struct {
    BoundaryArgs boundary;
    int storage_axis[3]; /* of each of the user's */
    const Contact *contacts;
    int count;
    double *loads; /* LOAD_COMPONENTS for each contact, along the user's axes */
} LoadArgs;

typedef struct {
    FieldView field;
    FieldView memory; /* FLUID_MOMENTS doubles for each cell, along the user's axes */
    int user_axis[3]; /* of each storage axis */
    int axis;         /* across the layer */
    double thickness;
    double depth, depth_step; /* of the first cell's centre in the layer; 1 or -1 for each next */
    double strength;          /* the damping rate at full depth */
    double forgetting;        /* the rate at which the memory follows the flow */
    Quantiser quantiser;
    uint32_t seed; /* see dither_seed */
} SpongeArgs;

/* Cells of a lattice, with the velocity seen along the user's axes. */
typedef struct {
    FieldView field;
    int storage_axis[3];
    double half_acceleration[3]; /* by which the stored velocity leads the fluid's */
    Quantiser quantiser;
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
    FieldView field;
    const uint16_t *solid; /* dense; not zero for a solid cell */
    Quantiser quantiser;
} SolidArgs;

/* Cells that store states and cells that store plain moments. They may be in the same place. */
typedef struct {
    FieldView states, moments;
    Quantiser quantiser;
} ConvertArgs;

typedef struct {
    TransferArgs transfer;          /* of the state's numbers, unpacked */
    int stored_number[POPULATIONS]; /* of each dense one */
    Quantiser quantiser;
} StateTransferArgs;

/* The doubles of an average, along the user's axes. The last six are sums of products of the
 * velocity's departures from its mean: xx, xy, xz, yy, yz, zz. */
enum { MEAN_DENSITY, MEAN_VELOCITY, MEAN_PRODUCTS = 4, MEAN_COMPONENTS = 10 };

typedef struct {
    FluidView fluid;
    FieldView means;
    double samples; /* with the one being added */
} AverageArgs;

typedef enum {
    QUANTITY_VELOCITY,
    QUANTITY_PRESSURE,
    QUANTITY_VORTICITY,
    QUANTITY_Q_CRITERION,
    QUANTITY_SOLID,
    QUANTITY_MEAN_VELOCITY,
    QUANTITY_MEAN_PRESSURE,
    QUANTITY_REYNOLDS_STRESS,
    QUANTITIES
} Quantity;

KERNEL_INLINE int quantity_components(Quantity quantity)
{
    static const int components[QUANTITIES] = {3, 1, 3, 1, 1, 3, 1, 6};
    return components[quantity];
}

typedef struct {
    double velocity;                  /* of one cell a step */
    double rate;                      /* of once a step */
    double pressure, pressure_offset; /* of a density excess of one, and of none */
} SampleScale;

typedef struct {
    AverageArgs state; /* all of this rank's cells */
    BoundaryArgs boundary;
    int first[3], cells[3], stride[3]; /* of those sampled, along the user's axes */
    Quantity quantity;
    SampleScale scale;
    void *values; /* dense, in the lattice's precision; bytes for QUANTITY_SOLID */
} SampleArgs;

typedef struct {
    FluidView fluid;
    FieldView remembered; /* three components */
} ChangeArgs;

/* What the reductions put where in a Tally. */
enum { TOTAL_SPEED_SQUARED, TOTAL_DENSITY_EXCESS, TOTAL_CELLS, TOTAL_VELOCITY };
enum { CHANGE_DIFFERENCE, CHANGE_NORM };
enum { FACE_FORCE, FACE_OUTFLOW = 3, FACE_DENSITY_EXCESS, FACE_CELLS };
