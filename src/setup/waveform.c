#include "lbm3d/setup/waveform.h"

#include <math.h>

enum { SAMPLES = 1 << 17 };

/* A factor that changes by less than this share of its peak counts as constant. */
static const double NEGLIGIBLE = 1e-3;

/* A factor that changes during less than this share of the run is a series of transitions. */
static const double MIN_PULSING = 0.05;

/* Sums over a factor's samples, with the jumps taken out. */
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
static Variation measure(Formula *factor, double gap)
{
    Variation variation = {.lowest = INFINITY, .highest = -INFINITY};
    double differences[3] = {0}, last_value = 0, last_slope = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double value = formula_at(factor, (double[3]){(sample + 0.5) * gap});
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
DriveRates waveform_rates(const Face faces[FACES], double end)
{
    DriveRates rates = {0};
    for (const Face *face = faces; face < faces + FACES && end > 0; face++) {
        if (!face->factor || !formula_axes(face->factor) || face->fastest == 0)
            continue;
        const Variation variation = measure(face->factor, end / SAMPLES);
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
