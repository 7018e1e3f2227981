#include "lbm3d/setup/schedule.h"

#include <math.h>

Error *schedule_last_step(const TimeOptions *options, double time_step, int64_t *last_step)
{
    const double steps =
        options->end > 0 ? round(options->end / time_step) : (double)options->steps;
    if (steps > SCHEDULE_MAX_STEPS)
        return error_in_setting("time.end",
                                "takes %.3g steps of %g, and the limit is %.0e; lower it", steps,
                                time_step, SCHEDULE_MAX_STEPS);
    *last_step = (int64_t)steps;
    return NULL;
}

Recurrence recurrence_from(const IntervalOptions *options, double time_step)
{
    if (options->every > 0)
        return (Recurrence){fmax(options->every / time_step, 1)};
    return recurrence_of_steps(options->every_steps);
}

Recurrence recurrence_of_steps(int64_t every_steps)
{
    return (Recurrence){every_steps > 0 ? (double)every_steps : INFINITY};
}

int64_t recurrence_next(Recurrence recurrence, int64_t step)
{
    const double now = (double)step, period = fmin(recurrence.period, 2 * SCHEDULE_MAX_STEPS);
    int64_t multiple = (int64_t)(now / period);
    while (round((double)multiple * period) <= now)
        multiple++;
    return llround((double)multiple * period);
}

bool recurrence_due(Recurrence recurrence, int64_t step)
{
    return step == 0 || recurrence_next(recurrence, step - 1) == step;
}
