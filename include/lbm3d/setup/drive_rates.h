/* How fast the waveforms that drive a flow change. */
#pragma once

#include "lbm3d/setup/waveform.h"

/* Angular frequencies, in the user's units; zero where no waveform changes in that way. */
typedef struct {
    double pulsation;  /* of the waveforms that keep rising and falling */
    double transition; /* of those that only rise, only fall, or mostly stay put */
} DriveRates;

/* Measures an array of Waveform from time zero to `end`. Jumps do not count, since no time step
 * resolves them. */
DriveRates drive_rates(const GPtrArray *waveforms, double end);
