/* Telling a flow that is too compressed from the sound that passes through one that is not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* How the largest density deviation has gone over the last checks; zeros before the first. */
typedef struct {
    double last;        /* at the last check */
    int64_t high_step;  /* since which every check has found the deviation high */
    int64_t climb_step; /* since which it has risen from each check to the next, without a jump */
    double climb_base;  /* the deviation at that step */
} DensityTrend;

/* Adds a check to the trend, and returns whether the density calls for a shorter time step.
 * `crossing` is the number of steps in which sound crosses the box. */
bool density_trend_add(DensityTrend *trend, int64_t step, double deviation, double crossing);
