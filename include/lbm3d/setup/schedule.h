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

enum { MAX_HALVINGS = 8 };

/* How a run's time step has been halved; zeros if it has not. Steps count what was computed, and
 * ticks count the time since zero in the present time step. So a halving doubles every tick. */
typedef struct {
    int64_t count;
    int64_t step;        /* at which the last halving was made */
    int64_t tick_offset; /* the tick less the step, from that step on */
} Halvings;

/* An event that recurs at the ticks nearest to each multiple of a period, starting with tick 0. */
typedef struct {
    double period;     /* in ticks: one or more, or infinite */
    Halvings halvings; /* zeros for an event that counts steps */
} Recurrence;

/* The last step of a run: time.steps, or the step nearest to time.end. */
int64_t schedule_last_step(const TimeOptions *options, double time_step, const Halvings *halvings);

/* Refuses a run of more than SCHEDULE_MAX_STEPS of its first time step. */
Error *schedule_check_length(const TimeOptions *options, double first_time_step);

/* The recurrence of an interval, at most once a step. `time_step` is in the user's units. */
Recurrence recurrence_from(const IntervalOptions *options, double time_step,
                           const Halvings *halvings);

/* The recurrence of an event every `every_steps` steps, or never if that number is zero. */
Recurrence recurrence_of_steps(int64_t every_steps);

/* The first step after `step` at which an event is due, or a step beyond every run's end. */
int64_t recurrence_next(Recurrence recurrence, int64_t step);

/* Whether an event is due at a step. Every event is due at step 0. */
bool recurrence_due(Recurrence recurrence, int64_t step);
