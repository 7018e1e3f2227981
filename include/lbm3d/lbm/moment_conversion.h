/* Making a lattice's cells store plain moments for a while. Its kernels follow, what lies beyond
 * the moments is lost, and it takes no step in between. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* Populations are recast in place, but q16 needs room. */
double conversion_bytes(const LatticeOptions *options);
Error *conversion_reserve(Lattice *lattice);
void conversion_release(Lattice *lattice);

void conversion_to_moments(Lattice *lattice);
void conversion_back(Lattice *lattice);

/* Between those two, the memory that q16 came from can serve something else. */
void conversion_release_packed(Lattice *lattice);
Error *conversion_restore_packed(Lattice *lattice);
