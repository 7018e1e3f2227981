/* The scalars' values at the start of a run, on this rank. */
#pragma once

#include "lbm3d/transport/scalar_transport.h"

/* Sets a block's scalars to their starting formulas, with a carrier of one, and samples their
 * sources. Refuses a formula that is not finite where it is needed. */
Error *scalar_start_set(ScalarTransport *transport);

/* Gives the scalars the lattice's present density as their carrier. */
void scalar_start_take_density(const ScalarTransport *transport);

/* Puts NaN back where a checkpoint has zeros for it, and adds `warming` to the stored temperatures.
 */
Error *scalar_start_mend(ScalarTransport *transport, double warming);
