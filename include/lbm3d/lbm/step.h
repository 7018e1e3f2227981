/* Queueing a lattice's steps on its device. */
#pragma once

#include "lbm3d/lbm/lattice.h"

typedef struct {
    int64_t first;              /* the number of steps before these, on which the dither depends */
    int count;                  /* at least one */
    const FaceFactors *factors; /* one for each step, along the user's axes */
    /* Queues the work of finer blocks that follows step number `index` of these. May be NULL. */
    void (*queue_finer)(void *context, int index, Stream stream);
    void *context;
    bool varies; /* the arguments of that work, or of some pass, change from step to step */
} Steps;

/* Whether any of an array of factors differs from the first. */
bool face_factors_vary(const FaceFactors *factors, int count);

/* Collective. Queues the steps behind the default stream's work, and that stream's later work
 * behind the steps. Every rank must queue the same steps, since they exchange halos.
 * lattice_find_fault tells how they went. */
void lattice_queue_steps(Lattice *lattice, const Steps *steps);

/* Collective. Queues step number `index` of `steps` on a stream, as lattice_queue_steps does. */
void lattice_queue_step(Lattice *lattice, const Steps *steps, int index, Stream stream);

/* Collective. Fills the ghost cells as the next step will, which has `step` steps before it, for
 * whatever reads a cell's neighbours. */
void lattice_fill_ghosts(Lattice *lattice, int64_t step, const FaceFactors *factors);

/* The arguments of a step from `now` to `next` over the whole patch, without its dither's seed. */
StepArgs lattice_step_args(const Lattice *lattice);

/* The seed of q16's dither for the first cell of `field`, in the step that has `step` steps before
 * it. Each pass that stores cells takes its own `salt`. */
uint32_t lattice_dither_seed(const Field *field, int64_t step, int salt);

/* The salts of the collision and of buoyancy. The sponges take their faces' numbers. */
enum { COLLISION_SALT = FACES, BUOYANCY_SALT };
