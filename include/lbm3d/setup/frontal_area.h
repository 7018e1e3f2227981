/* The bodies seen along an axis, as in an X-ray. */
#pragma once

#include "lbm3d/setup/plan.h"

typedef struct {
    /* In pixels, along the lower and the higher of the other axes. A pixel may span many cells. */
    int width, height;
    /* The solid cells behind each pixel, and a half for each thin wall; the bottom row first. */
    double *depth;
} ThicknessMap;

/* Collective. Maps the bodies' thickness along an axis. The caller frees `depth` with g_free. */
ThicknessMap frontal_thickness(const Plan *plan, int axis);

/* The flow's axis: that of the first open face, else of the body force's largest part, else x. */
int frontal_axis(const Plan *plan);

/* Collective. The share of the box's cross-section that the bodies hide from the flow. */
double frontal_blockage(const Plan *plan);
