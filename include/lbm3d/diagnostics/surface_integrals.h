/* What a flow does to its bodies and at its faces, in the user's units. Every call is collective.
 */
#pragma once

#include "lbm3d/simulation/simulation.h"

/* Gives one for each body. */
Error *integrate_body_loads(Simulation *simulation, Load *loads);

typedef struct {
    double flow_rate; /* mass flow out of the box, over fluid.density */
    double mean_pressure;
    double force[3]; /* on a wall */
} FaceIntegrals;

/* For a face that is not periodic. */
Error *integrate_face(Simulation *simulation, int face, FaceIntegrals *reading);
