/* What host code passes to the diagnostic kernels, in the manner of kernels/lbm/arguments.h. */
#pragma once

#include "kernels/transport/arguments.h"

/* The doubles of an average, along the user's axes. The last six are sums of products of the
 * velocity's departures from its mean: xx, xy, xz, yy, yz, zz. */
enum { MEAN_DENSITY, MEAN_VELOCITY, MEAN_PRODUCTS = 4, MEAN_COMPONENTS = 10 };

typedef struct {
    FluidView fluid;
    FieldView means;
    double samples; /* counting the one being added */
    /* The pressure that follows the outlets in time, as a density. The means include it. */
    double density_rise;
} AverageArgs;

typedef enum {
    QUANTITY_VELOCITY,
    QUANTITY_PRESSURE,
    QUANTITY_VORTICITY,
    QUANTITY_Q_CRITERION,
    QUANTITY_VISCOSITY,
    QUANTITY_SOLID,
    QUANTITY_MEAN_VELOCITY,
    QUANTITY_MEAN_PRESSURE,
    QUANTITY_REYNOLDS_STRESS,
    /* Each of these two is the first of MAX_SCALARS, which no kernel here samples. */
    QUANTITY_SCALAR,
    QUANTITY_MEAN_SCALAR = QUANTITY_SCALAR + MAX_SCALARS,
    QUANTITIES = QUANTITY_MEAN_SCALAR + MAX_SCALARS
} Quantity;

/* How many numbers a quantity has in each cell. */
KERNEL_INLINE int quantity_components(Quantity quantity)
{
    static const int components[QUANTITY_SCALAR] = {3, 1, 3, 1, 1, 1, 3, 1, 6};
    return quantity < QUANTITY_SCALAR ? components[quantity] : 1;
}

typedef struct {
    AverageArgs state; /* all of this rank's cells */
    BoundaryArgs boundary;
    int first[3], cells[3], stride[3]; /* of the sampled cells, along the user's axes */
    Quantity quantity;
    SampleScale scale;
    void *values; /* dense, in the lattice's precision; bytes for QUANTITY_SOLID */
} SampleArgs;

typedef struct {
    FluidView fluid;
    FieldView remembered; /* the velocity at the last check, along the user's axes */
} ChangeArgs;

/* Where the reduction of a change puts its sums in a Tally. */
enum { CHANGE_DIFFERENCE, CHANGE_NORM };
