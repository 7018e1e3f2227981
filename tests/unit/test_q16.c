/* Packing moments into 16 bits. */
#include "testing.h"

#include "kernels/lbm/state.h"

enum { DRAWS = 1 << 20 };

static const double RANGE[RANGES] = {0.5, 0.25, 0.125};

static void round_trip(uint32_t seed, const real state[MOMENTS], real unpacked[MOMENTS])
{
    const Quantiser quantiser = quantiser_for(RANGE, NULL);
    Word words[STATE_WORDS];
    state_pack(&quantiser, seed, state, words);
    state_unpack(&quantiser, words, unpacked);
}

static void fill(double quanta, real state[MOMENTS])
{
    for (int k = 0; k < MOMENTS; k++)
        state[k] = (real)((k % 3 ? quanta : -quanta) * RANGE[q16_range(k)] / Q16_QUANTA);
}

TEST(every_count_within_the_limit_comes_back)
{
    const Quantiser quantiser = quantiser_for(RANGE, NULL);
    for (int count = 2 - Q16_QUANTA; count <= Q16_QUANTA - 2; count++) {
        real state[MOMENTS], unpacked[MOMENTS];
        fill(count, state);
        round_trip(NO_DITHER, state, unpacked);
        assert_false(state_overflows(&quantiser, state));
        for (int k = 0; k < MOMENTS; k++)
            assert_near(unpacked[k], state[k], 0);
    }
}

TEST(any_moment_beyond_the_limit_is_noticed)
{
    uint64_t overflow = 1;
    const Quantiser quantiser = quantiser_for(RANGE, &overflow);
    for (int k = 0; k < 2 * MOMENTS; k++, overflow = 1) {
        real state[MOMENTS] = {0};
        Word words[STATE_WORDS];
        state[k / 2] = (real)((k % 2 ? 1 : -1) * 0.99997 * RANGE[q16_range(k / 2)]);
        state_store(&quantiser, words, 1, state);
        assert_int_equal(overflow, 0);
        assert_true(state_is_faulty(&quantiser, state));
    }
}

TEST(zeros_are_rest_and_a_solid_stays_solid)
{
    const Quantiser quantiser = quantiser_for(RANGE, NULL);
    Word words[STATE_WORDS] = {0};
    real state[MOMENTS];
    state_unpack(&quantiser, words, state);
    for (int k = 0; k < MOMENTS; k++) {
        assert_near(state[k], 0, 0);
        state[k] = NAN;
    }
    state_pack(&quantiser, 12345, state, words);
    assert_true(cell_is_solid(words));
    assert_false(state_is_faulty(&quantiser, state));
    state_unpack(&quantiser, words, state);
    assert_true(isnan(state[M_RHO]));
}

/* The errors of a cell's density and velocity, in quanta. */
static void rounding_errors(double quanta, Cell cell, double errors[FLUID_MOMENTS])
{
    real state[MOMENTS], unpacked[MOMENTS];
    fill(quanta, state);
    round_trip(dither_seed(1, cell), state, unpacked);
    for (int k = 0; k < FLUID_MOMENTS; k++)
        errors[k] = ((double)unpacked[k] - state[k]) * Q16_QUANTA / RANGE[q16_range(k)];
}

static Cell drawn_cell(int draw)
{
    return (Cell){{draw % 128, draw / 128 % 128, draw / 128 / 128}};
}

/* The bounds are five standard deviations. */
TEST(dither_has_no_bias)
{
    const double values[] = {0.001, 0.5, 17.25, 8191.99, Q16_QUANTA - 2.5};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        double mean[FLUID_MOMENTS] = {0}, errors[FLUID_MOMENTS];
        for (int draw = 0; draw < DRAWS; draw++) {
            rounding_errors(values[i], drawn_cell(draw), errors);
            for (int k = 0; k < FLUID_MOMENTS; k++)
                mean[k] += errors[k] / DRAWS;
        }
        const double fraction = fmod(values[i], 1);
        for (int k = 0; k < FLUID_MOMENTS; k++)
            assert_near(mean[k], 0, 5 * sqrt(fraction * (1 - fraction) / DRAWS));
    }
}

TEST(dither_is_unrelated_between_neighbours_and_between_moments)
{
    for (int link = 0; link < POPULATIONS; link += 2) {
        double product[FLUID_MOMENTS][FLUID_MOMENTS] = {{0}};
        for (int draw = 0; draw < DRAWS / 4; draw++) {
            double own[FLUID_MOMENTS], other[FLUID_MOMENTS];
            Cell cell = drawn_cell(draw);
            rounding_errors(0.5, cell, own);
            for (int axis = 0; axis < 3; axis++)
                cell.at[axis] += link_velocity(link, axis);
            rounding_errors(0.5, cell, other);
            for (int k = 0; k < FLUID_MOMENTS * FLUID_MOMENTS; k++)
                product[k / FLUID_MOMENTS][k % FLUID_MOMENTS] +=
                    16 * own[k / FLUID_MOMENTS] * other[k % FLUID_MOMENTS] / DRAWS;
        }
        for (int k = 0; k < FLUID_MOMENTS; k++)
            for (int m = 0; m < FLUID_MOMENTS; m++)
                assert_near(product[k][m], link == REST && k == m, 5 / sqrt(DRAWS / 4.0));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_count_within_the_limit_comes_back),
        cmocka_unit_test(any_moment_beyond_the_limit_is_noticed),
        cmocka_unit_test(zeros_are_rest_and_a_solid_stays_solid),
        cmocka_unit_test(dither_has_no_bias),
        cmocka_unit_test(dither_is_unrelated_between_neighbours_and_between_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
