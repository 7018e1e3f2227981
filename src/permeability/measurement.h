/* Where a measurement of permeability stands; see permeability.h. The arrays are by axis. */
#pragma once

#include "convergence_estimate.h"

typedef struct {
    int64_t axis; /* that the lattice's flow is along; negative if there is none */
    ConvergenceEstimate convergence;
    int64_t first_step[3], last_step[3]; /* at which the flow left rest, and was last looked at */
    double acceleration[3];              /* in lattice units; zero until the flow has begun */
    double permeability[3];              /* in cells squared */
    double drift[3];     /* the share by which that has yet to change, as far as can be told */
    double imbalance[3]; /* the share of the driving force that the walls do not bear */
    double reynolds[3];
} Measurement;
