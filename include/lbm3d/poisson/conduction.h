/* How the fluid would conduct electricity along an axis, if the solid does not. The axis is
 * periodic, or its two faces are the fixed ones. */
#pragma once

#include "lbm3d/poisson/solver.h"

typedef struct {
    double connected_cells; /* in the parts of the fluid that lead from end to end */
    double conductivity;    /* of the box, over the fluid's own */
    PoissonOutcome outcome;
} Conduction;

/* Collective. Measures the conduction along one of the user's axes. It takes poisson_bytes of
 * device memory meanwhile, and fails only if the machine does. */
Error *conduction_measure(const PoissonOptions *options, int axis, Conduction *conduction);

/* Takes the potential that a unit field along an axis leaves beside its own, as doubles. */
typedef Error *PotentialTaker(void *context, const Field *potential);

/* Collective. Solves roughly for that potential, and hands it to `take` if that succeeds. It takes
 * memory and fails as conduction_measure does. */
Error *conduction_estimate_potential(const PoissonOptions *options, int axis, PotentialTaker *take,
                                     void *context);
