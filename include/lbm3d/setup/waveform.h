/* A value that may change with time, in the user's units: a formula, or a table whose rows are
 * joined by a smooth curve that does not overshoot them. */
#pragma once

#include "lbm3d/setup/formula.h"
#include "lbm3d/setup/options.h"

typedef struct {
    const WaveformOptions *options;
    char *key;          /* of its setting */
    Formula *formula;   /* NULL for a table */
    double position[3]; /* at which the formula is taken */
    GArray *rows;
} Waveform;

/* Makes the waveform of the setting `key`, and reads any table. The options must outlive it. Free
 * it with waveform_free, even after a failure. */
Error *waveform_open(const WaveformOptions *options, const char *key, Waveform **waveform);

/* Frees a waveform, which must not be NULL. */
void waveform_free(Waveform *waveform);

/* Whether a waveform, which may be NULL, depends on the time. */
bool waveform_varies(const Waveform *waveform);

/* The value at a time. It is not finite beyond a table, or where a formula is undefined. */
double waveform_at(const Waveform *waveform, double time);

/* Gives the value at a time, and refuses one that is not finite. */
Error *waveform_value(const Waveform *waveform, double time, double *value);

/* Refuses a table that ends before `end` and has no period. */
Error *waveform_check_end(const Waveform *waveform, double end);

/* The mean over a table's period, or else from time zero to `end`. */
double waveform_mean(const Waveform *waveform, double end);

/* Appends a text that differs for waveforms of other values: the formula, or a table's rows. */
void waveform_append_identity(const Waveform *waveform, GString *text);

/* How many samples it takes to survey a waveform. */
enum { WAVEFORM_SAMPLES = 4096 };

/* The time of one of those samples, from 0 to `end`. The times fall in with no period. */
double waveform_sample_time(int sample, double end);

/* Rounds a peak up to a few digits, so that runs of different lengths find the same. */
double waveform_round_peak(double peak);
