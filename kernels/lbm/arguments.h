/* What host code passes to the lattice's kernels. Everything is in lattice units and along the
 * storage axes unless it says otherwise, and every pointer is to the device's memory. */
#pragma once

#include "kernels/lbm/d3q19.h"
#include "kernels/lbm/quantiser.h"
#include "kernels/primitives/arguments.h"

#define SOUND_SPEED 0.57735026918962576 /* 1/sqrt(3) cells a step */

/* The indices of the ten moments; moments.h gives their meaning. */
enum { M_RHO, M_X, M_Y, M_Z, M_XX, M_YY, M_ZZ, M_XY, M_XZ, M_YZ, MOMENTS };
enum { FLUID_MOMENTS = M_XX }; /* the density and the velocity */

/* What a cell stores; see state.h. */
typedef enum { SCHEME_MOMENTS, SCHEME_POPULATIONS, SCHEMES } Scheme;

/* How many numbers a cell's state has in a scheme. */
KERNEL_INLINE int scheme_components(Scheme scheme)
{
    return scheme == SCHEME_MOMENTS ? (int)MOMENTS : (int)POPULATIONS;
}

/* By how much tau exceeds StepPhysics.tau, against the square of the stress before a collision,
 * s : s, and against that of the shear rate. The squares run from 2^-TABLE_OCTAVES to one, in
 * TABLE_STEPS even steps through each power of two. */
enum { TABLE_OCTAVES = 80, TABLE_STEPS = 16, TABLE_LENGTH = TABLE_OCTAVES * TABLE_STEPS + 1 };
typedef struct {
    float by_stress[TABLE_LENGTH], by_rate[TABLE_LENGTH];
} RheologyTables;

typedef struct {
    double tau, smagorinsky;
    const RheologyTables
        *rheology; /* NULL for a Newtonian fluid, and but in a lattice's own copy */
    double magic;  /* TRT's parameter; zero for another collision */
    double acceleration[3];
    double buoyancy[3]; /* the acceleration for each degree above the reference temperature */
    unsigned wall_faces, slip_faces, velocity_faces, pressure_faces;
    /* The velocity faces with one velocity but near walls, which a step gets as `wall_velocity`. */
    unsigned uniform_faces;
    unsigned guarded_faces;   /* the pressure faces that resist backflow; see ghosts.h */
    unsigned absorbing_faces; /* the pressure faces that take BoundaryArgs.density_shift */
    unsigned driven_faces;    /* the slip faces that the flow passes through; see ghosts.h */
    unsigned filtered_faces;  /* the walls whose cells have the stress filter; see gather_step.h */
    unsigned tapered_faces;   /* the sliding walls that slow down at their ends; see face_links.h */
    bool filtered_bodies;     /* the cells beside bodies have the stress filter */
    bool wall_model;          /* bodies and walls have it; see wall_model.h */
    double wall_velocity[FACES][3];
    float inlet_slip; /* the share of the wall model that applies at the inlets */
    /* The friction velocity of the wind that enters through wind_face; see setup/wind.h. */
    float wind_friction[3];
    int wind_face;
} StepPhysics;

/* The mask of the faces with bounce-back: walls and velocity faces. */
KERNEL_INLINE unsigned physics_reflecting_faces(const StepPhysics *physics)
{
    return physics->wall_faces | physics->velocity_faces;
}

/* Whether the wall on a face moves. */
KERNEL_INLINE bool physics_wall_slides(const StepPhysics *physics, int face)
{
    const double *velocity = physics->wall_velocity[face];
    return velocity[0] != 0 || velocity[1] != 0 || velocity[2] != 0;
}

/* The mask of the walls that move. */
KERNEL_INLINE unsigned physics_sliding_faces(const StepPhysics *physics)
{
    unsigned sliding = 0;
    for (int face = 0; face < FACES; face++)
        sliding |= physics_wall_slides(physics, face) ? 1U << face : 0;
    return sliding & physics->wall_faces;
}

/* The mask of the faces that fill the ghost cells behind them: slip and pressure faces. */
KERNEL_INLINE unsigned physics_ghost_faces(const StepPhysics *physics)
{
    return physics->slip_faces | physics->pressure_faces;
}

/* The mask of the faces that fluid enters or leaves by: velocity and pressure faces. */
KERNEL_INLINE unsigned physics_open_faces(const StepPhysics *physics)
{
    return physics->velocity_faces | physics->pressure_faces;
}

/* The cells from `begin` up to `end`. */
typedef struct {
    int begin[3], end[3];
} CellRange;

/* The population scheme's step, and any in sparse storage, finds the bodies in a cut mask for each
 * cell. The mask has a bit for each link that is cut, and a solid cell has all of those bits and
 * CUT_SOLID. */
enum { CUT_SOLID = 1 << LINKS };

typedef struct {
    FieldView from;
    void *to; /* laid out like `from` */
    StepPhysics physics;
    FieldView cuts;         /* the cut masks, as uint32_t; without data if there are none */
    const uint32_t *census; /* see fluid_census.h; NULL if there is none */
    /* The cells to update. Along x the range begins at a multiple of 128 bytes. */
    CellRange part;
    int depth; /* planes that a tile is taken through */
    /* A cell that becomes faulty lowers *fault to fault_base + its view_index. */
    uint64_t *fault, fault_base;
    Quantiser quantiser;
    uint32_t seed; /* see dither_seed */
} StepArgs;

typedef struct {
    double of[FACES];   /* what multiplies each face's velocity */
    double rise[FACES]; /* what is added to each pressure face's density */
    /* The mean speed at which the velocity faces draw fluid in through the pressure faces. */
    double suction;
} FaceFactors;

/* Cells of a lattice, with the velocity seen along the user's axes. */
typedef struct {
    FieldView field;
    int storage_axis[3];
    double half_acceleration[3]; /* by which the stored velocity leads the fluid's */
    Quantiser quantiser;
    /* With buoyancy, the same cells' stored temperatures, and the lead for each degree. Otherwise
     * the view has no data. */
    FieldView temperature;
    double half_buoyancy[3];
} FluidView;

typedef struct {
    double density_excess; /* density - 1 */
    double velocity[3];
} FluidCell;

typedef struct {
    FluidView fluid;
    const FluidCell *values; /* dense, or one for all the cells */
    bool is_uniform;
    FieldView potential; /* doubles that replace the values' densities; without data for none */
    double density_per_potential;
} SetArgs;

typedef struct {
    FieldView field;
    const uint16_t *solid; /* dense; not zero for a solid cell. NULL if all are */
    Quantiser quantiser;
} SolidArgs;

/* Cells that store states and cells that store plain moments. The two views may share memory. */
typedef struct {
    FieldView states, moments;
    Quantiser quantiser;
} ConvertArgs;

typedef struct {
    TransferArgs transfer; /* of the state's numbers, unpacked */
    /* For each number of the dense array, its index in the state. */
    int stored_number[POPULATIONS];
    Quantiser quantiser;
} StateTransferArgs;

typedef struct {
    FieldView field;
    Quantiser quantiser;
    float half_acceleration[3]; /* by which the stored velocity leads the fluid's */
} ExtremesArgs;

/* Turns each moment m of a view's cells into factor m + shift, and changes their quantiser. */
typedef struct {
    FieldView field;
    Quantiser before, after;
    double factor[MOMENTS], shift[MOMENTS];
} RescaleArgs;

/* The factors that turn lattice units into the user's. */
typedef struct {
    double velocity;                  /* of one cell a step */
    double rate;                      /* of once a step */
    double pressure, pressure_offset; /* of a density excess of one, and of none */
} SampleScale;

/* Where the reduction over the fluid puts its sums and maxima in a Tally. */
enum { TOTAL_SPEED_SQUARED, TOTAL_DENSITY_EXCESS, TOTAL_CELLS, TOTAL_VELOCITY };

/* Where the reductions of extremes put their maxima in a Tally. */
enum { LARGEST_DENSITY_EXCESS, LARGEST_SPEED_SQUARED, LARGEST_STRESS };
