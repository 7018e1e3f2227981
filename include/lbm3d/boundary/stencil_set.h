/* The wall stencils of a patch, from which the wall model and the tractions read the flow. */
#pragma once

#include "lbm3d/boundary/plane_index.h"
#include "lbm3d/boundary/wall_element.h"
#include "lbm3d/lbm/remote_cells.h"

typedef struct {
    GArray *elements; /* of WallElement, one for each of the first stencils; NULL in an empty set */
    RemoteCells remote;
    Buffer stencils, taps, normals, mixing, flux_areas;
    WallStencils on_device;
    PlaneIndex body_planes, face_planes,
        mixing_planes; /* of the two parts of the stencils, and of the mixing cells */
} StencilSet;

/* About how many bytes of device memory stencil_set_create takes. */
double stencil_set_bytes(const LatticeOptions *options);

/* Collective. Makes the stencils that a lattice's options ask for. `cuts` are the boundary's, and
 * the wall model moves their walls at sharp edges and off the cells' centres. The
 * result is this rank's own, and the set must be destroyed even after a failure. */
Error *stencil_set_create(const Lattice *lattice, GArray *cuts, StencilSet *set);

/* Frees a set's memory. A zeroed set is allowed. */
void stencil_set_destroy(StencilSet *set);
