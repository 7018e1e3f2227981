/* The density and velocity that a lattice holds. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* The most cells that one call moves. They must be this rank's own. */
enum { FLUID_CHUNK_CELLS = 1 << 18 };

/* Dense host arrays, in the lattice's precision: three numbers a cell, and one. */
typedef struct {
    void *velocity, *pressure;
} Samples;

/* Puts the cells at equilibrium. */
Error *fluid_set(Lattice *lattice, const Box *box, const FluidCell *values);

Error *fluid_sample(Lattice *lattice, const Box *box, const SampleScale *scale, Samples *samples);

/* Collective. The sums and maxima TOTAL_* over the whole domain. */
Error *fluid_totals(Lattice *lattice, Tally *totals);

/* Collective. The sums CHANGE_* since the velocity in `remembered`, which becomes the present one.
 */
Error *fluid_change(Lattice *lattice, Field *remembered, Tally *change);
