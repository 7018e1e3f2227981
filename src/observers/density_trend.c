#include "density_trend.h"

/* The deviations that are too high to last, and too near the warning of 5% to be still climbing. */
static const double HIGH = 0.03, URGENT = 0.035;

/* The sound of a sudden start, or of an inlet's jump, has left after so many crossings. */
static const double SOUND_CROSSINGS = 4;

/* Sound arrives at its full height, so it makes no climb that doubles the deviation by degrees. */
bool density_trend_add(DensityTrend *trend, int64_t step, double deviation, double crossing)
{
    if (trend->last <= HIGH)
        trend->high_step = step;
    if (deviation <= trend->last || deviation >= 2 * trend->last) {
        trend->climb_step = step;
        trend->climb_base = deviation;
    }
    trend->last = deviation;
    const double now = (double)step;
    const bool lasts =
        deviation > HIGH && now - (double)trend->high_step >= SOUND_CROSSINGS * crossing;
    const bool climbs = deviation > URGENT && deviation >= 2 * trend->climb_base &&
                        now - (double)trend->climb_step >= crossing;
    return lasts || climbs;
}
