/* Converting a lattice in place: to half its time step, to other ranges of q16, or to another level
 * of pressure. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* Gives what halving the time step multiplies each kind of stored moment by, if the relaxation time
 * was `tau` steps. */
void rescale_halving_factors(double tau, double factors[RANGES]);

/* Converts the cells and the named fields to half the time step, keeping the fluid's velocity,
 * pressure and strain rate. The lattice takes the physics and the ranges that go with that step. */
void lattice_halve_time_step(Lattice *lattice, const StepPhysics *physics,
                             const double ranges[RANGES]);

/* Stores the cells in other ranges of q16, each rounded to the nearest quantum. */
void lattice_requantise(Lattice *lattice, const double ranges[RANGES]);

/* Adds the same to every fluid cell's density. Populations lose their higher moments. */
void lattice_shift_density(Lattice *lattice, double shift);
