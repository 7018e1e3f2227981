/* The density and velocity that a lattice holds, in lattice units. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* The present state of the whole patch, as kernels read the density and the velocity from it. */
FluidView fluid_view(const Lattice *lattice);

/* The same for a box of this rank's cells. */
FluidView fluid_box_view(const Lattice *lattice, const Box *box);

/* Puts up to FLUID_CHUNK_CELLS of this rank's cells at the equilibrium of the dense `values`. */
Error *fluid_set(Lattice *lattice, const Box *box, const FluidCell *values);

/* Puts all of this rank's cells at the equilibrium of one value. */
Error *fluid_fill(Lattice *lattice, const FluidCell *value);

/* Puts all of this rank's cells at rest, with `factor` times a field of doubles as their density
 * excess. */
Error *fluid_rest_in_potential(Lattice *lattice, const Field *potential, double factor);

/* Makes the bodies' cells solid and starts the passes. Call it once every cell is set or loaded. */
Error *fluid_finish_start(Lattice *lattice);

/* Collective. Gives the sums and maxima TOTAL_* over the fluid that the lattice's block owns. */
Error *fluid_totals(const Lattice *lattice, Tally *totals);

/* The largest magnitudes in all the fluid, by RANGE_*: of the density excess, of the velocity as a
 * speed, and of a component of the stored stress. */
typedef struct {
    double of[RANGES];
} FluidExtremes;

/* Collective. Gives the extremes of the fluid that the lattice's block owns. Without `with_stress`,
 * the stress's is zero. */
Error *fluid_extremes(const Lattice *lattice, bool with_stress, FluidExtremes *largest);
