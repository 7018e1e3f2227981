/* What the boundaries need to know of an opening. */
#pragma once

#include "lbm3d/geometry/cap.h"
#include "lbm3d/lbm/lattice.h"

/* One opening, whose index is that in the cut cells. */
typedef struct {
    const Cap *cap;
    double exponent;        /* the power of the cap's profile that an inflow has */
    double flow;            /* of that profile, with a peak of one */
    OpeningCircuit circuit; /* without its conductance */
    double capacitor;
} OpeningSpec;
