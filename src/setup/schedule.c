#include "lbm3d/setup/schedule.h"

#include <math.h>

int64_t schedule_last_step(const TimeOptions *options, double time_step, const Halvings *halvings)
{
    return options->end > 0 ? llround(options->end / time_step) - halvings->tick_offset
                            : options->steps;
}

Error *schedule_check_length(const TimeOptions *options, double first_time_step)
{
    const double steps =
        options->end > 0 ? round(options->end / first_time_step) : (double)options->steps;
    if (steps > SCHEDULE_MAX_STEPS)
        return error_in_setting("time.end",
                                "takes %.3g steps of %g, and the limit is %.0e; lower it", steps,
                                first_time_step, SCHEDULE_MAX_STEPS);
    return NULL;
}

Recurrence recurrence_from(const IntervalOptions *options, double time_step,
                           const Halvings *halvings)
{
    if (options->every > 0)
        return (Recurrence){fmax(options->every / time_step, 1), *halvings};
    return recurrence_of_steps(options->every_steps);
}

Recurrence recurrence_of_steps(int64_t every_steps)
{
    return (Recurrence){.period = every_steps > 0 ? (double)every_steps : INFINITY};
}

/* Whatever lay within half a step after a halving was done at that step, and is not due again. */
int64_t recurrence_next(Recurrence recurrence, int64_t step)
{
    const Halvings *halvings = &recurrence.halvings;
    const double now = (double)(step + halvings->tick_offset);
    const double done = halvings->count ? (double)(halvings->step + halvings->tick_offset + 1) : 0;
    const double period = fmin(recurrence.period, ldexp(2 * SCHEDULE_MAX_STEPS, MAX_HALVINGS));
    int64_t multiple = (int64_t)(now / period);
    while (round((double)multiple * period) <= now || (double)multiple * period < done)
        multiple++;
    return llround((double)multiple * period) - halvings->tick_offset;
}

bool recurrence_due(Recurrence recurrence, int64_t step)
{
    return step == 0 || recurrence_next(recurrence, step - 1) == step;
}
