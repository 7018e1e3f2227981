/* The steps at which things happen. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

/* Every count of steps is exact in a double. */
#define SCHEDULE_MAX_STEPS 1e15

typedef struct {
    double end; /* if positive, it stands for `steps` */
    int64_t steps;
    double steady;       /* zero: never stop early */
    double wall_minutes; /* zero: no limit */
} TimeOptions;

/* As a time or as a number of steps; both are zero for never. */
typedef struct {
    double every;
    int64_t every_steps;
} IntervalOptions;

/* An event that recurs at the steps nearest to each multiple of a period, starting with step 0. */
typedef struct {
    double period; /* in steps: one or more, or infinite */
} Recurrence;

Error *schedule_last_step(const TimeOptions *options, double time_step, int64_t *last_step);

Recurrence recurrence_from(const IntervalOptions *options, double time_step);

/* An event every so many steps, or never if that is zero. */
Recurrence recurrence_of_steps(int64_t every_steps);

/* The first step after `step` at which it is due, or a step beyond every run's end. */
int64_t recurrence_next(Recurrence recurrence, int64_t step);

bool recurrence_due(Recurrence recurrence, int64_t step);
