/* The passes of a step that deal with bodies, and with faces other than walls. */
#pragma once

#include "lbm3d/grid/orientation.h"
#include "lbm3d/lbm/options.h"

typedef struct {
    const KernelTable *kernels;
    BoundaryArgs args;  /* all but the step and the face */
    unsigned exchanged; /* faces with another rank's cells behind them, along the storage axes */
    GArray *cuts;       /* of CutCell, one for each wall cell, and turned like it */
    double uniform_velocity[FACES][3]; /* for a factor of one; turned too */
    Buffer wall_cells, linkwise_cells, values[FACES];
    Field masks; /* StepArgs.cuts */
} Boundary;

double boundary_bytes(const LatticeOptions *options);

/* `stored` is the physics along the storage axes. After a failure it must still be destroyed. */
Error *boundary_create(const LatticeOptions *options, const StepPhysics *stored,
                       Boundary *boundary);
void boundary_destroy(Boundary *boundary);

/* For the next step: `factors` is along the user's axes, and `stored` gets the uniform faces'
 * velocities. */
void boundary_take_factors(Boundary *boundary, const Orientation *orientation,
                           const FaceFactors *factors, StepPhysics *stored);

/* For a launch over one face of the step's box; `cells` gets the launch's size. */
BoundaryArgs boundary_face_args(const Boundary *boundary, const StepArgs *step, int face,
                                int cells[3]);

/* Before the tuned step, and after the halo has arrived. */
void boundary_fill_ghosts(const Boundary *boundary, const StepArgs *step, Stream stream);

/* After it, redoes the cells that it cannot get right. */
void boundary_mend(const Boundary *boundary, const StepArgs *step, Stream stream);
