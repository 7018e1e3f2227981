/* The forces on bodies by momentum exchange, and the totals over the faces of the box. They are
 * those of the step that the lattice is about to take, so call lattice_fill_ghosts first. Only
 * the cells that the lattice's block owns count. */
#pragma once

#include "lbm3d/boundary/boundary.h"
#include "lbm3d/parallel/segment_sums.h"

typedef struct {
    double of[LOAD_COMPONENTS];
} Load;

typedef struct {
    Buffer contacts;
    int count;
    SegmentSums sums;
    double first_arm[3]; /* see LoadArgs */
} Loads;

/* About how many bytes of device memory loads_create takes, if no cell touches two bodies. */
double loads_bytes(const LatticeOptions *options);

/* Lists the links that each body cuts. Torques are about `centre`, which is in the scene's units,
 * or about the centre of a body's spin.
 * Free the result with loads_destroy, even after a failure. */
Error *loads_create(const Boundary *boundary, const Scene *scene, const double centre[3],
                    Loads *loads);

/* Frees the device memory of loads_create. */
void loads_destroy(Loads *loads);

/* Collective. Gives each body's force and torque, in lattice units and along the user's axes. */
Error *loads_on_bodies(Loads *loads, const Boundary *boundary, Load *bodies);

/* Collective. Gives the sums FACE_* over a face that is not periodic, in lattice units and along
 * the user's axes. */
Error *loads_on_face(const Boundary *boundary, int face, Tally *totals);

/* Sums over the cells of a pressure face. */
typedef struct {
    double outflow;        /* the mass that leaves in a step */
    double inflow_squares; /* of the speeds at which fluid enters */
} ExactFlow;

/* Collective. Gives the flow through a pressure face, with the same bits on any split and device.
 */
Error *loads_exact_flow(const Boundary *boundary, int face, ExactFlow *flow);
