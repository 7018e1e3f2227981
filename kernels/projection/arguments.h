/* What host code passes to the pressure step's kernels, in the manner of
 * kernels/lbm/arguments.h. */
#pragma once

#include "kernels/boundary/arguments.h"

typedef struct {
    BoundaryArgs boundary;     /* the lattice, with its ghosts filled */
    const uint8_t *face_masks; /* the Poisson solver's masks */
    unsigned flat_faces;       /* of periodic axes that are one cell thick */
    FieldView numbers;         /* doubles: the solver's source or solution; no data means zeros */
    bool at_start;             /* the velocity may slip along walls */
    double speed_limit;        /* of the projected velocity */
    bool of_acceleration;  /* project the acceleration; boundary.factors then holds their rates */
    const double *inflows; /* through each opening, or their rates; NULL without openings */
    /* The faces of a refined block that lie within its parent, and the solution on each. */
    unsigned interfaces;
    FaceValues on_interfaces[FACES];
    FieldView temperature; /* less the reference; no data without heat */
} PressureArgs;
