#include "lbm3d/diagnostics/time_series.h"

#include <glib.h>
#include <math.h>

enum { MIN_BLOCKS = 16 };

static double block_length(const TimeSeries *series)
{
    return ldexp(1, (int)series->merges);
}

void time_series_add(TimeSeries *series, double sample)
{
    series->open_sum += sample;
    if (++series->samples < (series->blocks + 1) * block_length(series))
        return;
    series->means[(int)series->blocks++] = series->open_sum / block_length(series);
    series->open_sum = 0;
    if (series->blocks < SERIES_BLOCKS)
        return;
    for (int i = 0; i < SERIES_BLOCKS; i++)
        series->means[i] =
            2 * i < SERIES_BLOCKS ? (series->means[2 * i] + series->means[2 * i + 1]) / 2 : 0;
    series->blocks /= 2;
    series->merges++;
}

bool time_series_is_sound(const TimeSeries *series)
{
    return series->merges >= 0 && series->merges < 64 && series->blocks >= 0 &&
           series->blocks < SERIES_BLOCKS &&
           series->blocks == floor(series->samples / block_length(series));
}

static double mean_of(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

double time_series_mean(const TimeSeries *series)
{
    const double whole =
        series->blocks > 0 ? series->blocks * mean_of(series->means, (int)series->blocks) : 0;
    return (whole * block_length(series) + series->open_sum) / series->samples;
}

/* The sum of the products of the values' deviations that lie `lag` apart. */
static double covariance(const double *values, int count, int lag)
{
    const double mean = mean_of(values, count);
    double sum = 0;
    for (int i = lag; i < count; i++)
        sum += (values[i] - mean) * (values[i - lag] - mean);
    return sum;
}

/* Student's 97.5% quantile, by its series in 1 / freedom; within 0.1% from 4 degrees of freedom. */
static double student_quantile(int freedom)
{
    const double x = 1.0 / freedom;
    return 1.95996 + x * (2.37227 + x * (2.8225 + x * (2.55585 + x * 1.58953)));
}

/* In blocks: the longest decay of the correlation between doublings of the lag. The first lag alone
 * would miss a slow part under fast noise. A correlation within its own scatter shows none. */
static double correlation_time(const double *values, int count)
{
    const double scatter = covariance(values, count, 0) / sqrt(count);
    double longest = 0.5, last = covariance(values, count, 0);
    for (int lag = 1; lag <= 8; lag *= 2) {
        const double next = covariance(values, count, lag);
        if (!(next > scatter))
            break;
        longest = fmax(longest, -ceil(lag / 2.0) / log(fmin(next / last, 0.95)));
        last = next;
    }
    return longest;
}

/* As many as the cosine coefficients whose periods are well above the correlation time. */
int time_series_freedom(const TimeSeries *series)
{
    const double count = series->blocks;
    return (int)fmax(fmin(count / (8 * correlation_time(series->means, (int)count)), 24), 4);
}

/* The mean's variance is the signal's spectrum at zero frequency, over the count. The lowest cosine
 * coefficients are independent estimates of that spectrum, once they are raised by the fall
 * 1 + (omega decay)^2 that an exponential correlation gives it. */
double time_series_error(const TimeSeries *series)
{
    const double *values = series->means;
    const int count = (int)series->blocks;
    if (count < MIN_BLOCKS)
        return NAN;
    const double mean = mean_of(values, count), decay = correlation_time(values, count);
    const int freedom = time_series_freedom(series);
    double spectrum = 0;
    for (int mode = 1; mode <= freedom; mode++) {
        double coefficient = 0;
        for (int i = 0; i < count; i++)
            coefficient += (values[i] - mean) * cos(G_PI * mode * (i + 0.5) / count);
        const double fall = 1 + pow(fmin(G_PI * mode * decay / count, 0.7), 2);
        spectrum += 2 * coefficient * coefficient * fall / count / freedom;
    }
    return student_quantile(freedom) * sqrt(spectrum / count);
}

bool time_series_is_known(const TimeSeries *series, double share)
{
    return time_series_error(series) <= share * fabs(time_series_mean(series));
}

/* The fluctuations are judged by the marginal standard error rule: the start-up ends where dropping
 * it leaves the least variance over the remaining count. That must be within the first half. */
bool time_series_has_settled(const TimeSeries *series, double share)
{
    const int count = (int)series->blocks, quarter = count / 4;
    if (count < MIN_BLOCKS)
        return false;
    const double last = mean_of(series->means + count - quarter, quarter);
    if (fabs(last - mean_of(series->means + count - 2 * quarter, quarter)) <= share * fabs(last))
        return true;
    double least = INFINITY;
    int dropped = 0;
    for (int first = 0; first <= count - quarter; first++) {
        const double error =
            covariance(series->means + first, count - first, 0) / pow(count - first, 2);
        dropped = error < least ? first : dropped;
        least = fmin(least, error);
    }
    return dropped <= count / 2;
}

bool time_series_holds_start_up(const TimeSeries *series, double share)
{
    const int count = (int)series->blocks, half = count / 2;
    return count >= MIN_BLOCKS && !time_series_is_known(series, share) &&
           covariance(series->means + count - half, half, 0) / half <
               covariance(series->means, count, 0) / count / 10;
}
