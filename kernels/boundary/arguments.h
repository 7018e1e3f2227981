/* What host code passes to the boundary kernels, in the manner of kernels/lbm/arguments.h. */
#pragma once

#include "kernels/lbm/arguments.h"

/* A fluid cell beside a body. */
typedef struct {
    Cell cell;
    float fraction[LINKS]; /* of each link, up to the body; negative if the link is not cut */
} WallCell;

/* The values on a face, as doubles: three of velocity, the density excess, or the root of the
 * share of its velocity that a tapered wall has. They reach one cell beyond the face's edges, and
 * the stride along its normal is zero. */
typedef FieldView FaceValues;

typedef struct {
    StepArgs step;   /* a launch over a box of cells begins at step.part.begin */
    int face;        /* that a launch over a face's cells is for */
    bool edges_only; /* gather_step_cell leaves out the cells that the bulk update gets right */
    FaceValues values[FACES];
    FaceFactors factors;
    const double
        *density_shift; /* that lets sound leave; in memory, so that a graph can follow it */
    const WallCell *wall_cells; /* sorted by view_index */
    int wall_cell_count;
    const int *listed_cells; /* indices of the wall cells that need interpolated bounce-back */
    int listed_count;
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
    int storage_axis[3]; /* of each of the user's axes */
    const Contact *contacts;
    int count;
    double *loads; /* LOAD_COMPONENTS for each contact, along the user's axes */
} LoadArgs;

/* Where the reduction over a face puts its sums in a Tally. */
enum { FACE_FORCE, FACE_OUTFLOW = 3, FACE_DENSITY_EXCESS, FACE_CELLS };

/* Where the reduction over a face puts its outflow, in two parts that any order sums exactly. */
enum { OUTFLOW_COARSE, OUTFLOW_FINE };
