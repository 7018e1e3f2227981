/* Making a lattice's cells store plain moments for a while. Its kernels follow, what lies beyond
 * the moments is lost, and it takes no step in between. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* Populations are recast in place, but q16 needs room. */
double recast_bytes(const LatticeOptions *options);
Error *recast_reserve(Lattice *lattice);
void recast_release(Lattice *lattice);

void recast_to_moments(Lattice *lattice);
void recast_back(Lattice *lattice);

/* Between those two, the memory that q16 came from can serve something else. */
void recast_release_packed(Lattice *lattice);
Error *recast_restore_packed(Lattice *lattice);
