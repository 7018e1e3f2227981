/* What host code passes to the source terms' kernels, in the manner of kernels/lbm/arguments.h. */
#pragma once

#include "kernels/lbm/arguments.h"

typedef struct {
    FieldView field;
    FieldView memory; /* the running means: FLUID_MOMENTS doubles a cell, along the user's axes */
    int user_axis[3]; /* of each storage axis */
    int axis;         /* across the layer */
    double thickness;
    double depth, depth_step; /* in cells: of the first cell's centre, and 1 or -1 to the next */
    double strength;          /* the damping rate at full depth */
    double forgetting;        /* the rate at which the means follow the flow */
    Quantiser quantiser;
    uint32_t seed; /* see dither_seed */
} SpongeArgs;
