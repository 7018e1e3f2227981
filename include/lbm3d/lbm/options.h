/* What a lattice is made from: in lattice units, along the user's axes, and with boxes in cells of
 * the whole domain. */
#pragma once

#include "lbm3d/geometry/voxels.h"
#include "lbm3d/grid/field_set.h"
#include "lbm3d/grid/nesting.h"
#include "lbm3d/lbm/rheology.h"

#include "kernels/lattice_tables.h"

typedef struct {
    const Device *device;
    Layout layout;
    Scheme scheme;
    Precision precision;
    bool one_copy;         /* see slabs.h */
    double ranges[RANGES]; /* of q16; see quantiser_for */
    StepPhysics physics;
    Rheology rheology;
    const Voxels *voxels; /* of this rank's cells; NULL without bodies */
    /* The bodies whose walls get stencils, for the wall model or for tractions: NULL for none, and
     * else with the voxels' normals. Images get them only for the wall model. */
    const Scene *sampled_scene;
    double roughness[FACES]; /* each wall's roughness length */
    bool walls_slip;         /* whether the wall model departs from no slip at the typical speed */
    unsigned duct_faces;     /* the mask of the box's walls that are like a Body that is_duct */
    unsigned ground_faces;   /* the mask of the wall that physics.wind_friction is for */
    /* For each open or tapered face that this rank touches, a dense array over its
     * lattice_face_box: the numbers of FaceValues. */
    const double *face_values[FACES];
    double sponge[FACES]; /* the thickness of each face's sponge, in cells */
    FieldSpecs fields;    /* to allocate beside the cells' states */
} LatticeOptions;

/* The kernels of the lattice's own device, scheme and precision. */
static inline const LatticeKernels *lattice_own_kernels(const LatticeOptions *options)
{
    return lattice_kernels(options->device->is_gpu, options->scheme, options->precision);
}

/* This rank's cells along one of its faces, and one more cell beyond each edge of that face. */
Box lattice_face_box(const Layout *layout, int face);

/* The layers of a rough wall's surface layer; see docs/wall-model.md. */
enum { SURFACE_LAYERS = 3 };

/* How many layers of cells the wall model treats at a face: none unless that is a wall. */
int lattice_modelled_layers(const LatticeOptions *options, int face);

/* How many numbers an open or tapered face has for each cell. */
static inline int lattice_face_components(const StepPhysics *physics, int face)
{
    return physics->velocity_faces & 1U << face ? 3 : 1;
}
