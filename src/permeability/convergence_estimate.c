#include "convergence_estimate.h"

#include <math.h>
#include <string.h>

enum { FIRST_SAMPLE = 32, WINDOW = CONVERGENCE_HISTORY / 2 };

int64_t convergence_next_sample(const ConvergenceEstimate *convergence)
{
    return 2 * llround(FIRST_SAMPLE / 2.0 * exp2((double)convergence->samples / (2 * WINDOW)));
}

/* The range of the values in a window. A wave could make the change from end to end zero. */
static double window_range(const double *values)
{
    double lowest = values[0], highest = values[0];
    for (int i = 1; i <= WINDOW; i++) {
        lowest = fmin(lowest, values[i]);
        highest = fmax(highest, values[i]);
    }
    return highest - lowest;
}

/* The ranges of the last two windows are continued as a geometric series. The series is exact for a
 * power of the time, and overestimates an exponential. The estimate is never below the last
 * range. */
double convergence_add_sample(ConvergenceEstimate *convergence, double value, double noise)
{
    double *history = convergence->history;
    memmove(history, history + 1, (CONVERGENCE_HISTORY - 1) * sizeof *history);
    history[CONVERGENCE_HISTORY - 1] = value;
    convergence->samples++;
    if (history[0] == 0 || !(value > 0))
        return INFINITY;
    const double earlier = window_range(history) / value,
                 later = window_range(history + WINDOW) / value;
    if (later <= noise)
        return later;
    return later < earlier ? later * fmax(later / (earlier - later), 1) : INFINITY;
}

void convergence_forget(ConvergenceEstimate *convergence)
{
    *convergence = (ConvergenceEstimate){.samples = convergence->samples};
}
