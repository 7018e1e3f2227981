/* Sums of the heat and the scalars over the whole flow. Every call is collective. */
#pragma once

#include "lbm3d/simulation/simulation.h"

/* Over the fluid's mass, in the user's units. */
typedef struct {
    double mean, deviation; /* the standard deviation */
    double lowest, highest;
} ScalarSpread;

/* Gives one scalar's spread. Fails with STATUS_DIVERGED if it is not finite. */
Error *scalar_spread(Simulation *simulation, int scalar, ScalarSpread *spread);

/* A field over the whole box with a labelled component for each scalar, which checkpoints hold. */
FieldSpec scalar_field_spec(const Plan *plan, const char *name, Precision precision);

/* Gives the largest relative L2 change of any scalar since the named field `remembered` took their
 * values, which it then does again. Conductors count too. */
Error *scalars_measure_change(Simulation *simulation, const char *remembered, double *change);

/* Adds the present values to the means of the named field, as sample number `samples`. */
void scalars_average(Simulation *simulation, const char *means, int64_t samples);
