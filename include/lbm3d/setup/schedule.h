/* The steps at which things happen. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

/* The most steps of a run, so that every count of steps is exact in a double. */
#define SCHEDULE_MAX_STEPS 1e15

typedef struct {
    double end; /* if positive, it stands for `steps` */
    int64_t steps;
    double steady;       /* zero: never stop early */
    double wall_minutes; /* zero: no limit */
} TimeOptions;

/* An interval, as a time or as a number of steps; both are zero for never. */
typedef struct {
    double every;
    int64_t every_steps;
} IntervalOptions;

/* An event that recurs at the steps nearest to each multiple of a period, starting with step 0. */
typedef struct {
    double period; /* in steps: one or more, or infinite */
} Recurrence;

/* Gives the last step of a run: time.steps, or the step nearest to time.end. Refuses more than
 * SCHEDULE_MAX_STEPS. */
Error *schedule_last_step(const TimeOptions *options, double time_step, int64_t *last_step);

/* The recurrence of an interval, at most once a step. `time_step` is in the user's units. */
Recurrence recurrence_from(const IntervalOptions *options, double time_step);

/* The recurrence of an event every `every_steps` steps, or never if that number is zero. */
Recurrence recurrence_of_steps(int64_t every_steps);

/* The first step after `step` at which an event is due, or a step beyond every run's end. */
int64_t recurrence_next(Recurrence recurrence, int64_t step);

/* Whether an event is due at a step. Every event is due at step 0. */
bool recurrence_due(Recurrence recurrence, int64_t step);
