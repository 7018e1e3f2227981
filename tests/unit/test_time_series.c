#include "testing.h"

#include "lbm3d/diagnostics/time_series.h"
#include "lbm3d/setup/tunnel.h"

enum { TRIALS = 1000 };

/* Noise of unit variance about a mean of 100, as a mix of a first-order autoregression, a
 * resonance such as vortex shedding, and white noise. Times are in samples. */
typedef struct {
    double correlation_time, period, resonance_share, white_share;
} Spectrum;

typedef struct {
    Spectrum spectrum;
    GRand *random;
    double slow, wave[2];
} Signal;

static const double TRUE_MEAN = 100;

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static Signal signal_new(Spectrum spectrum, GRand *random)
{
    return (Signal){spectrum, random, normal(random), {normal(random), normal(random)}};
}

static double signal_next(Signal *signal)
{
    const Spectrum *spectrum = &signal->spectrum;
    const double kept = exp(-1 / spectrum->correlation_time);
    signal->slow = kept * signal->slow + sqrt(1 - kept * kept) * normal(signal->random);
    double value = sqrt(1 - spectrum->resonance_share - spectrum->white_share) * signal->slow;
    if (spectrum->white_share > 0)
        value += sqrt(spectrum->white_share) * normal(signal->random);
    if (spectrum->resonance_share > 0) {
        const double turn = 2 * G_PI / spectrum->period, damped = exp(-0.2 / spectrum->period);
        const double x = signal->wave[0], y = signal->wave[1], kick = sqrt(1 - damped * damped);
        signal->wave[0] = damped * (x * cos(turn) - y * sin(turn)) + kick * normal(signal->random);
        signal->wave[1] = damped * (x * sin(turn) + y * cos(turn)) + kick * normal(signal->random);
        value += sqrt(spectrum->resonance_share) * signal->wave[0];
    }
    return TRUE_MEAN + value;
}

static const Spectrum SPECTRA[] = {
    {0.01, 0, 0, 0}, {5, 0, 0, 0}, {25, 0, 0, 0}, {25, 0, 0, 0.7}, {10, 40, 0.7, 0}};

static void assert_coverage(int covered, size_t spectrum, const char *length)
{
    print_message("spectrum %zu, %s: %.1f%%\n", spectrum, length, 100.0 * covered / TRIALS);
    assert_in_range(covered, 90 * TRIALS / 100, 98 * TRIALS / 100);
}

static bool covers(const TimeSeries *series)
{
    return fabs(time_series_mean(series) - TRUE_MEAN) <= time_series_error(series);
}

TEST(the_interval_covers_the_true_mean)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(SPECTRA); i++) {
        int covered[2] = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            Signal signal = signal_new(SPECTRA[i], random);
            TimeSeries series = {0};
            while (series.samples < 2000) {
                time_series_add(&series, signal_next(&signal));
                covered[0] += series.samples == 500 && covers(&series);
            }
            covered[1] += covers(&series);
        }
        assert_coverage(covered[0], i, "500 samples");
        assert_coverage(covered[1], i, "2000 samples");
    }
}

/* As a tunnel does, with 50 samples to a flow time. It looks twice a flow time here. */
static TimeSeries run_until_known(Signal *signal, double share)
{
    TimeSeries series = {0};
    for (int taken = 0; taken < 50 * TUNNEL_MAX_RUN; taken += 25) {
        if (series.samples >= 50 * TUNNEL_MIN_AVERAGES &&
            taken + series.samples <= 50 * TUNNEL_MAX_RUN &&
            time_series_holds_start_up(&series, share))
            series = (TimeSeries){0};
        for (int i = 0; i < 25; i++)
            time_series_add(&series, signal_next(signal));
        const double needed =
            tunnel_share_for_stop(share, series.samples / 50, time_series_freedom(&series));
        if (time_series_is_known(&series, needed))
            break;
    }
    return series;
}

TEST(the_interval_still_covers_it_when_it_decides_the_stop)
{
    static const double shares[] = {0.001, 0.003, 0.006, 0.003, 0.002};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(SPECTRA); i++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            Signal signal = signal_new(SPECTRA[i], random);
            const TimeSeries series = run_until_known(&signal, shares[i]);
            covered += covers(&series);
        }
        assert_coverage(covered, i, "stopped by itself");
    }
}

/* Its correlation lasts six flow times, so the interval never gains many degrees of freedom. */
TEST(a_slow_fluctuation_well_within_the_tolerance_does_not_hold_up_the_stop)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int trial = 0; trial < 50; trial++) {
        Signal signal = signal_new((Spectrum){300, 0, 0, 0.3}, random);
        const TimeSeries series = run_until_known(&signal, 0.05);
        assert_true(series.samples <= 50 * 40);
        assert_near(time_series_mean(&series), TRUE_MEAN, 0.05 * TRUE_MEAN);
    }
}

TEST(the_mean_is_that_of_all_the_samples)
{
    TimeSeries series = {0};
    assert_true(isnan(time_series_mean(&series)) && isnan(time_series_error(&series)));
    for (int count = 1; count <= 1500; count++) {
        time_series_add(&series, count);
        assert_near(time_series_mean(&series), (count + 1) / 2.0, 1e-10);
        assert_true(time_series_is_sound(&series));
    }
    series.blocks = SERIES_BLOCKS;
    assert_false(time_series_is_sound(&series));
}

TEST(a_decaying_start_is_told_from_fluctuations)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    Signal signal = signal_new(SPECTRA[1], random);
    TimeSeries series = {0};
    for (int i = 0; i < 1000; i++) {
        time_series_add(&series, signal_next(&signal) + 60 * exp(-i / 80.0));
        if (i == 100)
            assert_false(time_series_has_settled(&series, 0.005));
    }
    assert_true(time_series_has_settled(&series, 0.005));
    assert_true(time_series_holds_start_up(&series, 0.01));
    assert_false(time_series_holds_start_up(&series, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_covers_the_true_mean),
        cmocka_unit_test(the_interval_still_covers_it_when_it_decides_the_stop),
        cmocka_unit_test(a_slow_fluctuation_well_within_the_tolerance_does_not_hold_up_the_stop),
        cmocka_unit_test(the_mean_is_that_of_all_the_samples),
        cmocka_unit_test(a_decaying_start_is_told_from_fluctuations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
