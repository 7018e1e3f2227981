/* How each opening's flow is shared among its links. */
#pragma once

#include "lbm3d/boundary/opening_spec.h"

/* Collective. Returns an array of OpeningCell for the cut cells that have an opening, in their
 * order. The caller frees it. Gives each opening's circuit too, with its conductance. */
GArray *opening_shares_find(const Lattice *lattice, const GArray *cuts, const OpeningSpec *specs,
                            int count, OpeningCircuit *circuits);
