/* The moving bodies of a patch, on its device. */
#pragma once

#include "lbm3d/lbm/lattice.h"

#include "kernels/boundary/arguments.h"

/* The most steps whose poses the device holds. */
enum { MOTION_MAX_STEPS = 256 };

/* A moving body, in the block's cells. */
typedef struct {
    int body;                  /* its index in the scene */
    double centre[3], axis[3]; /* of a spin in place, along the user's axes; otherwise zeros */
    SweptBody swept; /* with its distances on the host; zeros unless it sweeps in this block */
    size_t index_bytes, node_bytes, thin_bytes; /* of those distances */
} MotionSpec;

/* It is all zeros if nothing moves. */
typedef struct {
    int count;         /* of the poses in a step */
    float *imbalances; /* for each pose, at a radian a step */
    GArray *swept;     /* of SweptBody, with their distances on the device */
    GArray *distances; /* of Buffer */
    Buffer poses, link_poses, swept_on_device;
} MotionSet;

/* The bytes of device memory that motion_set_create takes. */
double motion_set_bytes(const LatticeOptions *options, const MotionSpec *specs, int count);

/* Collective, with a result of this rank's own. `cuts` are the Boundary's, and there is a pose for
 * each of at least one `specs`. Destroy the set even after a failure. */
Error *motion_set_create(const Lattice *lattice, const GArray *cuts, const MotionSpec *specs,
                         int count, MotionSet *set);

/* Frees the memory of a set. */
void motion_set_destroy(MotionSet *set);

/* Uploads all the poses of each of the next steps. */
Error *motion_set_upload(const MotionSet *set, const Pose *poses, int steps);
