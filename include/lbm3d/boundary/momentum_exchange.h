/* The forces on bodies, and the totals over the faces of the box. They are those of the step that
 * the lattice is about to take, and it must be ready for that: see lattice_fill_ghosts. */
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
} Loads;

/* If no cell touches two bodies. */
double loads_bytes(const LatticeOptions *options);

/* Torques are about `centre`, which is in the scene's units. After a failure it must still be
 * destroyed. */
Error *loads_create(const Boundary *boundary, const Scene *scene, const double centre[3],
                    Loads *loads);
void loads_destroy(Loads *loads);

/* Collective. Gives one for each body. */
Error *loads_on_bodies(Loads *loads, const Boundary *boundary, Load *bodies);

/* Collective. The sums FACE_* over a face that is not periodic. */
Error *loads_on_face(const Boundary *boundary, int face, Tally *totals);
