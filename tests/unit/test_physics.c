/* The per-cell physics, against the definitions of its moments. */
#include "testing.h"

#include "kernels/lbm/cumulant.h"
#include "kernels/lbm/walls.h"

static const real STATE[MOMENTS] = {0.03,   0.1,    -0.07, 0.05,   0.004,
                                    -0.001, -0.003, 0.002, -0.005, 0.006};
static const double ROUNDING = 1e-15;

/* The mean of (ca - ua)^p (cb - ub)^q over the populations of STATE. */
static double central_moment(int a, int p, int b, int q)
{
    real f[POPULATIONS];
    moments_populations(STATE, f);
    double sum = 0;
    for (int link = 0; link < POPULATIONS; link++)
        sum += (f[link] + link_weight(link)) * pow(link_velocity(link, a) - STATE[M_X + a], p) *
               pow(link_velocity(link, b) - STATE[M_X + b], q);
    return sum / (1 + STATE[M_RHO]);
}

TEST(links_come_in_opposite_pairs)
{
    for (int link = 0; link < LINKS; link++)
        for (int axis = 0; axis < 3; axis++)
            assert_int_equal(link_velocity(link, axis), -link_velocity(link_opposite(link), axis));
}

TEST(populations_have_the_stored_cumulants)
{
    for (int plane = 0; plane < 3; plane++) {
        const int a = plane_first_axis(plane), b = plane_second_axis(plane);
        const double aa = STATE[M_XX + a] + 1.0 / 3, bb = STATE[M_XX + b] + 1.0 / 3;
        const double ab = STATE[M_XY + plane];
        assert_near(central_moment(a, 0, b, 0), 1, ROUNDING);
        assert_near(central_moment(a, 1, b, 0), 0, ROUNDING);
        assert_near(central_moment(a, 0, b, 1), 0, ROUNDING);
        assert_near(central_moment(a, 2, b, 0), aa, ROUNDING);
        assert_near(central_moment(a, 0, b, 2), bb, ROUNDING);
        assert_near(central_moment(a, 1, b, 1), ab, ROUNDING);
        assert_near(central_moment(a, 2, b, 1), 0, ROUNDING);
        assert_near(central_moment(a, 1, b, 2), 0, ROUNDING);
        assert_near(central_moment(a, 2, b, 2), aa * bb + 2 * ab * ab - STATE[M_ZZ - plane] / 6,
                    ROUNDING);
    }
}

/* Otherwise a step would discard a part of what a strain rate streams. */
TEST(a_small_stress_has_the_populations_of_a_strain_rate)
{
    const double size = 1e-9;
    real state[MOMENTS] = {0}, f[POPULATIONS];
    for (int k = M_XX; k < MOMENTS; k++)
        state[k] = size * STATE[k];
    moments_populations(state, f);
    for (int link = 0; link < POPULATIONS; link++) {
        double along = 0;
        for (int a = 0; a < 3; a++)
            along += pow(link_velocity(link, a), 2) * STATE[M_XX + a] +
                     2 * link_velocity(link, plane_first_axis(a)) *
                         link_velocity(link, plane_second_axis(a)) * STATE[M_XY + a];
        assert_near(f[link] / size, 4.5 * link_weight(link) * along, 1e-12);
    }
}

TEST(collision_keeps_mass_adds_the_force_and_relaxes_the_stress)
{
    const Collision collision =
        collision_from(&(StepPhysics){.acceleration = {1e-3, 0, -2e-3}}, 0.8);
    real f[POPULATIONS], sums[MOMENTS] = {0}, state[MOMENTS];
    moments_populations(STATE, f);
    for (int link = 0; link < POPULATIONS; link++)
        sums_add(sums, link, f[link]);
    cumulant_collide(&collision, VISCOSITY_CONSTANT, sums, state);
    assert_near(state[M_RHO], STATE[M_RHO], ROUNDING);
    for (int axis = 0; axis < 3; axis++)
        assert_near(state[M_X + axis], STATE[M_X + axis] + collision.acceleration[axis], ROUNDING);
    for (int k = M_XX; k < MOMENTS; k++) /* STATE has no trace */
        assert_near(state[k], -0.25 * STATE[k], ROUNDING);
}

/* The viscosity that the stress relaxes with is the fluid's plus C^2 |S|. */
TEST(the_eddy_viscosity_is_smagorinskys)
{
    const double tau = 0.501, constant = 0.17;
    const Collision collision = collision_from(&(StepPhysics){.smagorinsky = constant}, tau);
    const real *stress = STATE + M_XX;
    const double total_tau = 1 / (1 - collision_keep(&collision, VISCOSITY_OF_EDDIES, stress));
    double strain_squared = 0;
    for (int k = 0; k < 6; k++)
        strain_squared += (k < 3 ? 2 : 4) * pow(1.5 * stress[k] / total_tau, 2);
    assert_near((total_tau - tau) / 3, constant * constant * sqrt(strain_squared), ROUNDING);
}

TEST(a_sliding_wall_gives_momentum_and_no_mass)
{
    const Walls walls = walls_from(&(StepPhysics){.wall_velocity[Y_MAX] = {0.06, 0, -0.03}});
    const Reflection reflection = wall_reflection(&walls, Y_MAX, 1U << Y_MAX);
    real sums[MOMENTS] = {0};
    wall_reflect(&reflection, Y_MAX, (real[POPULATIONS]){0}, sums);
    assert_near(sums[M_RHO], 0, ROUNDING);
    assert_near(sums[M_X], 0.06 / 3, ROUNDING);
    assert_near(sums[M_Y], 0, ROUNDING);
    assert_near(sums[M_Z], -0.03 / 3, ROUNDING);
}

TEST(excess_is_unsound)
{
    assert_false(moments_are_unsound(STATE));
    const real faults[] = {INFINITY, -1};
    for (int k = M_RHO; k <= M_Z; k++)
        for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
            real state[MOMENTS] = {0};
            state[k] = faults[i];
            assert_true(moments_are_unsound(state));
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_come_in_opposite_pairs),
        cmocka_unit_test(populations_have_the_stored_cumulants),
        cmocka_unit_test(a_small_stress_has_the_populations_of_a_strain_rate),
        cmocka_unit_test(collision_keeps_mass_adds_the_force_and_relaxes_the_stress),
        cmocka_unit_test(the_eddy_viscosity_is_smagorinskys),
        cmocka_unit_test(a_sliding_wall_gives_momentum_and_no_mass),
        cmocka_unit_test(excess_is_unsound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
