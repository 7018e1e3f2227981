/* The bodies seen along an axis, as in an X-ray. */
#pragma once

#include "lbm3d/setup/plan.h"

typedef struct {
    int width,
        height; /* along the lower and the higher of the other axes; pixels may be many cells */
    double
        *depth; /* solid cells behind each pixel, and half for each thin wall; bottom row first */
} ThicknessMap;

/* Collective. The caller frees `depth`. */
ThicknessMap frontal_thickness(const Plan *plan, int axis);

/* That of the first open face, else of the body force's largest part, else x. */
int frontal_axis(const Plan *plan);

/* Collective. The share of the box's cross-section that the bodies hide from the flow. */
double frontal_blockage(const Plan *plan);
