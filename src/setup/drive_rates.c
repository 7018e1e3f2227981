#include "lbm3d/setup/drive_rates.h"

#include <math.h>

enum { SAMPLES = 1 << 17 };

/* A waveform that changes by less than this share of its peak counts as constant. */
static const double NEGLIGIBLE = 1e-3;

/* A waveform that changes during less than this share of the run is a series of transitions. */
static const double MIN_PULSING = 0.05;

/* Sums over a waveform's samples, with the jumps taken out. */
typedef struct {
    double lowest, highest;
    double rise, travel; /* the sum of its differences, and of their sizes */
    double squares;      /* the sum of the squares of its differences */
    double bending;      /* the sum of the sizes of its second differences */
} Variation;

static double median(const double three[3])
{
    return fmax(fmin(three[0], three[1]), fmin(fmax(three[0], three[1]), three[2]));
}

/* A jump is a single difference that stands out, so the median of three differences drops it. */
static Variation measure(const Waveform *waveform, double gap)
{
    Variation variation = {.lowest = INFINITY, .highest = -INFINITY};
    double differences[3] = {0}, last_value = 0, last_slope = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double value = waveform_at(waveform, (sample + 0.5) * gap);
        differences[sample % 3] = value - last_value;
        last_value = value;
        variation.lowest = fmin(variation.lowest, value);
        variation.highest = fmax(variation.highest, value);
        if (sample < 3)
            continue;
        const double slope = median(differences);
        variation.rise += slope;
        variation.squares += slope * slope;
        variation.travel += fabs(slope);
        variation.bending += sample > 3 ? fabs(slope - last_slope) : 0;
        last_slope = slope;
    }
    return variation;
}

/* The integral of |f''| over that of |f'| is a sine's angular frequency, and for a pulse or a
 * waveform with corners it is the frequency that carries its changes. The error that a single
 * transition makes is measured against the peak, and not against the change. */
DriveRates drive_rates(const GPtrArray *waveforms, double end)
{
    DriveRates rates = {0};
    for (guint i = 0; i < waveforms->len && end > 0; i++) {
        const Variation variation = measure(waveforms->pdata[i], end / SAMPLES);
        const double rate = variation.bending / variation.travel * SAMPLES / end;
        const double peak = fmax(variation.highest, -variation.lowest);
        const double swing = fmin(variation.highest - variation.lowest, variation.travel);
        const double changing = variation.travel * variation.travel / variation.squares / SAMPLES;
        if (!(swing > NEGLIGIBLE * peak && isfinite(rate)))
            continue;
        if (variation.travel > 1.5 * fabs(variation.rise) && changing > MIN_PULSING)
            rates.pulsation = fmax(rates.pulsation, rate);
        else
            rates.transition = fmax(rates.transition, rate * sqrt(swing / peak));
    }
    return rates;
}
