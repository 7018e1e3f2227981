/* What a Poisson problem is posed on. Its unit of length is the cell. */
#pragma once

#include "lbm3d/geometry/voxels.h"
#include "lbm3d/grid/layout.h"

#include "kernels/poisson/kernel_table.h"

typedef enum { SMOOTHER_SWEEPS, SMOOTHER_TILES } Smoother;

typedef struct {
    const Device *device;
    Layout layout;
    const Voxels *voxels; /* of this rank's cells; NULL without bodies */
    /* The faces, along the user's axes, on which the solution is zero. Nothing flows through any
     * other that is not periodic, or into a body. */
    unsigned fixed_faces;
    Smoother smoother;
} PoissonOptions;
