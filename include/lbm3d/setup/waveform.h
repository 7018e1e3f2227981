/* How fast the velocity faces' factors change. */
#pragma once

#include "lbm3d/setup/faces.h"

/* Angular frequencies, in the user's units; zero where no factor changes in that way. */
typedef struct {
    double pulsation;  /* of the factors that keep rising and falling */
    double transition; /* of those that only rise, only fall, or mostly stay put */
} DriveRates;

/* Measures the factors from time zero to `end`. Jumps do not count, since no time step resolves
 * them, and nor do ramps, which only start a flow. */
DriveRates waveform_rates(const Face faces[FACES], double end);
