#include "testing.h"

#include "lbm3d/setup/schedule.h"

static const Halvings NONE = {0};

TEST(a_fractional_period_does_not_drift)
{
    const Recurrence recurrence = recurrence_from(&(IntervalOptions){.every = 0.1}, 0.03, &NONE);
    int64_t step = 0;
    for (int64_t count = 1; count <= 300000; count++) {
        assert_false(recurrence_due(recurrence, step + 1));
        step = recurrence_next(recurrence, step);
        assert_int_equal(step, (10 * count + 1) / 3);
        assert_true(recurrence_due(recurrence, step));
    }
}

TEST(a_period_under_one_step_means_every_step)
{
    assert_int_equal(
        recurrence_next(recurrence_from(&(IntervalOptions){.every = 1e-300}, 1, &NONE), 7), 8);
}

TEST(no_period_and_a_vast_one_mean_only_the_start)
{
    const IntervalOptions options[] = {{.every = 0}, {.every = 1e300}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        const Recurrence recurrence = recurrence_from(&options[i], 1e-300, &NONE);
        assert_true(recurrence_due(recurrence, 0));
        assert_true(recurrence_next(recurrence, 0) > (int64_t)SCHEDULE_MAX_STEPS);
    }
}

TEST(a_halving_neither_loses_nor_repeats_an_event)
{
    const IntervalOptions interval = {.every = 3.7};
    for (int64_t halved_at = 1; halved_at < 40; halved_at++) {
        const Recurrence before = recurrence_from(&interval, 1, &NONE);
        const Recurrence after =
            recurrence_from(&interval, 0.5, &(Halvings){1, halved_at, halved_at});
        int events = 0;
        for (int64_t step = 1; step <= 2 * 74 - halved_at; step++)
            events += recurrence_due(step <= halved_at ? before : after, step);
        assert_int_equal(events, 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fractional_period_does_not_drift),
        cmocka_unit_test(a_period_under_one_step_means_every_step),
        cmocka_unit_test(no_period_and_a_vast_one_mean_only_the_start),
        cmocka_unit_test(a_halving_neither_loses_nor_repeats_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
