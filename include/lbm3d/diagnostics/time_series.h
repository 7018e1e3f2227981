/* A signal's mean and its error, from equally spaced samples that may be correlated. */
#pragma once

#include <stdbool.h>

enum { SERIES_BLOCKS = 128 };

/* The samples as the means of equal blocks, which merge in pairs whenever they fill the array. All
 * zeros is an empty series. Every member is a double, so that a checkpoint can hold it as numbers.
 */
typedef struct {
    double samples, blocks, merges;
    double open_sum; /* of the samples after the last whole block */
    double means[SERIES_BLOCKS];
} TimeSeries;

enum { SERIES_NUMBERS = sizeof(TimeSeries) / sizeof(double) };

/* Appends a sample. */
void time_series_add(TimeSeries *series, double sample);

/* Whether the counts of a series that was read from a file are possible. */
bool time_series_is_sound(const TimeSeries *series);

/* The mean of all the samples; NaN without any. */
double time_series_mean(const TimeSeries *series);

/* The half-width of the mean's 95% confidence interval; NaN with under 16 samples. */
double time_series_error(const TimeSeries *series);

/* The degrees of freedom of that interval, from 4 to 24. */
int time_series_freedom(const TimeSeries *series);

/* Whether the interval is within `share` of the mean. */
bool time_series_is_known(const TimeSeries *series, double share);

/* Whether the signal's start-up is over: its drift in the series' second half is below `share` of
 * its value, or is lost in its fluctuations. */
bool time_series_has_settled(const TimeSeries *series, double share);

/* Whether a start-up, and not the signal's fluctuations, keeps the interval wider than `share` of
 * the mean: the series' second half varies far less than the whole. */
bool time_series_holds_start_up(const TimeSeries *series, double share);
