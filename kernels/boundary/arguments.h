/* What host code passes to the boundary kernels, in the manner of kernels/lbm/arguments.h. */
#pragma once

#include "kernels/boundary/opening_arguments.h"
#include "kernels/boundary/pose.h"
#include "kernels/lbm/arguments.h"

/* A fluid cell beside a body. */
typedef struct {
    Cell cell;
    unsigned cut_links;    /* a mask */
    float fraction[LINKS]; /* of each cut link, up to the body */
    int opening_cell;      /* one more than the index of its OpeningCell; zero if it has none */
} WallCell;

/* For each link of a WallCell, one more than the index of the pose of the wall that it meets; zero
 * if that rests. */
typedef struct {
    uint8_t of[LINKS];
    bool any; /* of them is not zero */
} LinkPoses;

/* For each cut link of a WallCell, the wall's unit normal where the link meets it. */
typedef struct {
    float of[LINKS][3];
} LinkNormals;

/* For each axial link of a stencil's cell, the area of the flow that the links miss; see
 * wall_flux.h. The link's other end has the same. */
typedef struct {
    float of[XP_YP];
    float overhang[XP_YP]; /* the part that lies beyond the cells' faces, for the scalars */
} WallFluxAreas;

/* A cell that a WallStencil reads, with its weight in each of the stencil's three sums. */
typedef struct {
    int64_t offset; /* in the lattice, or in WallStencils.remote_cells */
    float sample;   /* the flow at the stencil's height */
    float shear;    /* the slope at the wall of a parabola through the wall */
    float pressure; /* the value at the wall of a straight line */
    bool is_remote;
} Tap;

/* In place of an edge's link. A cell that GRAZES_EDGE has only diagonal links cut, at a sharp edge.
 * Its normals are zero, so those links slip in every direction. The stream that leaves the edge
 * would otherwise be held back by the face behind it, with a force that grows as the time step
 * shrinks. */
enum { NO_EDGE = -1, GRAZES_EDGE = -2 };

/* A sharp edge near a cell. */
typedef struct {
    int link;   /* an open one towards the edge; or negative */
    float sine; /* of the angle by which the wall turns there; one from a right angle on */
} SharpEdge;

/* A fluid cell beside a wall or in a surface layer, the nearest point of that wall, and the cells
 * along its normal. */
typedef struct {
    Cell cell;
    int wall_cell;                     /* its index; negative if no body cuts the cell's links */
    int wall;                          /* a wall cell's link to the nearest one; otherwise a face */
    float normal[3], distance, height; /* into the fluid; of the cell; of the sample */
    float roughness;                   /* the wall's roughness length */
    float slip_height;                 /* at which the flow's velocity is the wall's slip */
    float mixing_length;               /* over Karman's constant */
    SharpEdge edge;
    int first_tap;
    short sample_taps, taps; /* those with a weight in the sample come first */
    bool is_laminar;         /* or in a gap too narrow for the wall law */
    bool takes_wind;         /* see StepPhysics.wind_friction */
} WallStencil;

/* A fluid cell near a modelled wall that has no WallStencil; see mixing_layer.h. */
typedef struct {
    int64_t offset;                       /* in the lattice */
    float normal[3], distance, roughness; /* as in a WallStencil */
    int face;                             /* that the wall lies on; negative for a body */
} MixingCell;

typedef struct {
    /* First those of bodies, and then the rest; each part is sorted by view_index. With the wall
     * model, every wall cell has the stencil of its own index. */
    const WallStencil *all;
    int count;
    const Tap *taps;
    const void *remote_cells;   /* the stored words of other ranks' cells, cell by cell */
    const LinkNormals *normals; /* for each wall cell, with the wall model */
    const MixingCell *mixing;
    int mixing_count;
    const WallFluxAreas *flux_areas; /* for each of `all`; NULL without a duct */
    float fixed_slip;                /* see duct_fixed_slip */
} WallStencils;

/* The values on a face, as doubles: three of velocity, the density excess, or the root of the
 * share of its velocity that a tapered wall has. They reach one cell beyond the face's edges, and
 * the stride along its normal is zero. */
typedef FieldView FaceValues;

typedef struct {
    StepArgs step;   /* a launch over a box of cells begins at step.part.begin */
    int face;        /* that a launch over a face's cells is for */
    bool edges_only; /* the bulk update is right where the face has its full velocity */
    FaceValues values[FACES];
    FaceFactors factors;
    const double
        *density_shift; /* that lets sound leave; in memory, so that a graph can follow it */
    const WallCell *wall_cells; /* sorted by view_index */
    int wall_cell_count;
    const int *listed_cells; /* indices of the wall cells that need interpolated bounce-back */
    int listed_count;
    WallStencils stencils;
    OpeningCell *opening_cells;
    int opening_cell_count;
    const OpeningCircuit *circuits;
    const OpeningState *openings;
    double *opening_sums;
    double unit_flow;            /* in the user's units */
    const Pose *poses;           /* of the moving bodies, in this step */
    const LinkPoses *link_poses; /* for each wall cell; NULL unless a body spins in place */
    int patch_first[3];          /* in the block */
} BoundaryArgs;

typedef struct {
    BoundaryArgs boundary;
    const SweptBody *bodies;
    int count, body; /* the launch is over the window of one of them */
    float offset;    /* s of sweep.h */

    FluidView fluid; /* for the loads */
} SweepArgs;

/* The links that one body cuts at one cell. */
typedef struct {
    int wall_cell;
    unsigned links;
    double arm[3]; /* from the centre for torques, along the user's axes */
} Contact;

enum { LOAD_FORCE = 0, LOAD_TORQUE = 3, LOAD_COMPONENTS = 6 };

typedef struct {
    BoundaryArgs boundary;
    int storage_axis[3]; /* of each of the user's axes */
    const Contact *contacts;
    int count;
    double *loads;       /* LOAD_COMPONENTS for each contact, along the user's axes */
    double first_arm[3]; /* that the patch's first cell would have as a Contact */
} LoadArgs;

/* What the fluid does to a wall, with the shear along the user's axes. Only means have the last. */
enum {
    TRACTION_PRESSURE,
    TRACTION_SHEAR,
    TRACTION_Y_PLUS = TRACTION_SHEAR + 3,
    TRACTION_SHEAR_SIZE,
    TRACTION_COMPONENTS
};

typedef struct {
    BoundaryArgs boundary;
    int storage_axis[3]; /* of each of the user's axes */
    SampleScale scale;
    int count;      /* of the first stencils */
    double *means;  /* TRACTION_COMPONENTS for each, in the user's units */
    double samples; /* in those means, with the present one; one to overwrite them */
} TractionArgs;

/* Where the reduction over a face puts its sums in a Tally. */
enum { FACE_FORCE, FACE_OUTFLOW = 3, FACE_DENSITY_EXCESS, FACE_CELLS };

/* The sums over a pressure face that are exact in any order: its outflow, in two parts, and the
 * squares of the speeds at which fluid enters. */
enum { OUTFLOW_COARSE, OUTFLOW_FINE, INFLOW_SQUARES };
