/* The Poisson solver, on any number of ranks. With the argument "gpu", on the GPU. */
#include "obstacles.h"

#include "lbm3d/base/hash.h"
#include "lbm3d/poisson/line_basis.h"

#define EACH_SMOOTHER(smoother)                                                                    \
    for (Smoother smoother = SMOOTHER_SWEEPS; (smoother) <= SMOOTHER_TILES; (smoother)++)

static const char *const FACE_KINDS[] = {"pppppp", "cccccc", "ffffff", "cffcpp"};

static double seeded_noise(const Problem *problem, const int cell[3], uint64_t seed)
{
    return ldexp((double)hash_pair((uint64_t)box_index(&layout_of(problem)->whole, cell), seed),
                 -63) -
           1;
}

static double noise(const Problem *problem, const int cell[3])
{
    return seeded_noise(problem, cell, 1);
}

static double other_noise(const Problem *problem, const int cell[3])
{
    return seeded_noise(problem, cell, 2);
}

/* The longest wave along an axis that meets its faces' conditions and has a mean of zero in a
 * cavity. */
static double wavenumber(const Problem *problem, int axis)
{
    const char *faces = problem->setup.faces + 2 * axis;
    return G_PI *
           (faces[0] == 'p'        ? 2
            : faces[0] == faces[1] ? 1
                                   : 0.5) /
           problem->setup.cells[axis];
}

static double wave(const Problem *problem, const int cell[3])
{
    double value = 1;
    for (int axis = 0; axis < 3; axis++) {
        const char low = problem->setup.faces[2 * axis];
        value *= sin(wavenumber(problem, axis) * (cell[axis] + 0.5) + (low == 'f'   ? 0
                                                                       : low == 'c' ? G_PI_2
                                                                                    : 1));
    }
    return value;
}

static double source_of_wave(const Problem *problem, const int cell[3])
{
    double squared = 0;
    for (int axis = 0; axis < 3; axis++)
        squared += pow(wavenumber(problem, axis), 2);
    return squared * wave(problem, cell);
}

static double error_of_wave(const Machine *machine, const Setup *setup)
{
    g_auto(Problem) problem = {0};
    problem_create(machine, setup, &problem);
    assert_int_equal(solve(&problem, source_of_wave, 1e-10).reason, POISSON_CONVERGED);
    g_autofree double *solution = read_field(&problem, &problem.poisson.solution);
    double error = 0, norm = 0;
    FOR_OWN_CELLS (i, cell, &problem) {
        const double exact =
            problem.voxels.body && problem.voxels.body[i] ? 0 : wave(&problem, cell);
        error += pow(solution[i] - exact, 2);
        norm += exact * exact;
    }
    return sqrt(sum_over_ranks(&problem, error) / sum_over_ranks(&problem, norm));
}

static void assert_second_order(const Machine *machine, const Setup *coarse, const Setup *fine)
{
    const double order = log2(error_of_wave(machine, coarse) / error_of_wave(machine, fine));
    if (world_is_root(&machine->world))
        print_message("faces %s, %d bodies: order %.3f\n", fine->faces, fine->geometry.count,
                      order);
    assert_near(order, 2, 0.05);
}

TEST(manufactured_solutions_converge_at_second_order)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FACE_KINDS); i++)
        assert_second_order(*test_state, &(Setup){.cells = {14, 20, 12}, FACE_KINDS[i]},
                            &(Setup){.cells = {28, 40, 24}, FACE_KINDS[i]});
}

/* The wave is level half-way along each axis, where the block's sides are. */
TEST(so_does_one_round_a_body)
{
    BodyOptions small = {.type = BODY_BOX, .min = {-1, -1, -1}, .max = {8, 6, 10}};
    BodyOptions large = {.type = BODY_BOX, .min = {-1, -1, -1}, .max = {16, 12, 20}};
    assert_second_order(*test_state, &(Setup){{16, 12, 20}, "ffffff", .geometry = {&small, 1}},
                        &(Setup){{32, 24, 40}, "ffffff", .geometry = {&large, 1}});
}

TEST(boxes_of_any_size_converge)
{
    const int shapes[][3] = {{3, 1, 1},   {3, 3, 3},    {1, 1, 777}, {5, 2, 9},
                             {33, 1, 65}, {17, 23, 31}, {24, 16, 8}, {259, 3, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes) * G_N_ELEMENTS(FACE_KINDS); i++)
        EACH_SMOOTHER (smoother) {
            const int *cells = shapes[i / G_N_ELEMENTS(FACE_KINDS)];
            g_auto(Problem) problem = {0};
            problem_create(*test_state,
                           &(Setup){{cells[0], cells[1], cells[2]},
                                    FACE_KINDS[i % G_N_ELEMENTS(FACE_KINDS)],
                                    .smoother = smoother},
                           &problem);
            const PoissonOutcome outcome = solve(&problem, noise, 1e-8);
            assert_int_equal(outcome.reason, POISSON_CONVERGED);
            assert_in_range(outcome.iterations, 1, 12);
        }
}

/* v . M u */
static double through_cycle(Problem *problem, CellFunction *u, CellFunction *v)
{
    MultigridLevel *finest = poisson_finest(&problem->poisson);
    write_source(&(Source){problem, u}, &finest->source);
    multigrid_cycle(&problem->poisson.multigrid, 1);
    g_autofree double *image = read_field(problem, &finest->correction);
    double product = 0;
    FOR_OWN_CELLS (i, cell, problem) {
        product += image[i] * v(problem, cell);
    }
    return sum_over_ranks(problem, product);
}

TEST(the_cycle_is_symmetric_and_positive)
{
    BodyOptions ball = {.type = BODY_SPHERE, .center = {30, 6, 7}, .radius = 5.3};
    EACH_SMOOTHER (smoother) {
        g_auto(Problem) problem = {0};
        problem_create(*test_state, &(Setup){{53, 18, 21}, "cfccpp", smoother, {&ball, 1}},
                       &problem);
        const double size = through_cycle(&problem, noise, noise);
        assert_true(size > 0);
        assert_near(through_cycle(&problem, noise, other_noise),
                    through_cycle(&problem, other_noise, noise), 1e-6 * size);
    }
}

TEST(each_line_basis_diagonalises_its_operator)
{
    const double diagonal_at[LINE_ENDS] = {[END_OPEN] = 2, [END_CLOSED] = 1, [END_FIXED] = 3};
    for (int ends = 0; ends < LINE_ENDS * LINE_ENDS; ends++) {
        const int low = ends % LINE_ENDS, high = ends / LINE_ENDS;
        const LineBasis basis = line_basis(low, high);
        for (int entry = 0; entry < CUBE_LANES; entry++) {
            const int i = entry / CUBE_SIDE, j = entry % CUBE_SIDE;
            const double diagonal = i == 0               ? diagonal_at[low]
                                    : i == CUBE_SIDE - 1 ? diagonal_at[high]
                                                         : 2;
            double rebuilt = 0;
            for (int k = 0; k < CUBE_SIDE; k++)
                rebuilt += basis.backward.at[i][k] * basis.eigenvalue[k] * basis.forward.at[k][j];
            assert_near(rebuilt, i == j ? diagonal : -(abs(i - j) == 1), 1e-6);
        }
    }
}

/* On several ranks the tile is cut, and so is not plain. */
TEST(a_plain_tile_is_solved_exactly)
{
    if (((Machine *)*test_state)->world.size > 1)
        skip();
    g_auto(Problem) problem = {0};
    problem_create(*test_state, &(Setup){{8, 8, 8}, "cffccc", .smoother = SMOOTHER_TILES},
                   &problem);
    assert_int_equal(solve(&problem, noise, 1e-5).iterations, 1);
}

/* Sheets at x = 10 and 30 seal a slab from the fixed faces. */
static BodyOptions SHEETS[] = {
    {.type = BODY_BOX, .min = {9.9, -1, -1}, .max = {10.1, 99, 99}},
    {.type = BODY_BOX, .min = {29.9, -1, -1}, .max = {30.1, 99, 99}},
};

static double one(const Problem *problem, const int cell[3])
{
    (void)problem, (void)cell;
    return 1;
}

static double lopsided_noise(const Problem *problem, const int cell[3])
{
    return 3 + noise(problem, cell);
}

TEST(a_sealed_cavity_has_a_mean_of_zero_whatever_its_source)
{
    EACH_SMOOTHER (smoother) {
        g_auto(Problem) problem = {0};
        problem_create(*test_state, &(Setup){{41, 9, 10}, "ffppcc", smoother, {SHEETS, 2}},
                       &problem);
        assert_int_equal(solve(&problem, lopsided_noise, 1e-10).reason, POISSON_CONVERGED);
        g_autofree double *solution = read_field(&problem, &problem.poisson.solution);
        double sealed = 0, anchored = 0;
        FOR_OWN_CELLS (i, cell, &problem)
            *(cell[0] >= 10 && cell[0] < 30 ? &sealed : &anchored) += solution[i];
        assert_near(sum_over_ranks(&problem, sealed), 0, 1e-10);
        assert_true(sum_over_ranks(&problem, anchored) > 1e4);
        assert_near(solve(&problem, one, 1e-10).defect_norm, sqrt(20 * 9 * 10), 1e-3);
    }
}

TEST(a_pack_full_of_isolated_pores_converges)
{
    g_auto(Obstacle) pack;
    obstacle_pack(33, 3.3, 0.05, &pack);
    EACH_SMOOTHER (smoother) {
        g_auto(Problem) problem = {0};
        pack.smoother = smoother;
        problem_create(*test_state, &pack, &problem);
        assert_true(problem.poisson.cavities.count > 20);
        assert_int_equal(solve(&problem, lopsided_noise, 1e-10).reason, POISSON_CONVERGED);
    }
}

TEST(a_sphere_and_a_pack_take_few_iterations)
{
    g_auto(Obstacle) sphere;
    g_auto(Obstacle) pack;
    obstacle_sphere(64, &sphere);
    obstacle_pack(64, 4, 0.4, &pack);
    EACH_SMOOTHER (smoother) {
        g_auto(Problem) open = {0};
        g_auto(Problem) porous = {0};
        sphere.smoother = pack.smoother = smoother;
        problem_create(*test_state, &sphere, &open);
        problem_create(*test_state, &pack, &porous);
        assert_in_range(solve(&open, stream_inflow, 1e-8).iterations, 1, 12);
        assert_in_range(solve(&porous, stream_inflow, 1e-8).iterations, 1, 25);
    }
}

static double nothing(const Problem *problem, const int cell[3])
{
    return 0 * one(problem, cell);
}

static double tiny_noise(const Problem *problem, const int cell[3])
{
    return 1e-100 * noise(problem, cell);
}

static double not_a_number(const Problem *problem, const int cell[3])
{
    return cell[0] ? noise(problem, cell) : NAN;
}

TEST(a_solve_names_its_reason)
{
    g_auto(Problem) problem = {0};
    problem_create(*test_state, &(Setup){.cells = {12, 9, 10}, "ccppcc"}, &problem);
    assert_int_equal(solve(&problem, nothing, 1e-8).reason, POISSON_NO_SOURCE);
    assert_int_equal(solve(&problem, tiny_noise, 1e-8).reason, POISSON_CONVERGED);
    assert_int_equal(solve(&problem, not_a_number, 1e-8).reason, POISSON_NOT_FINITE);
    const PoissonOutcome stalled = solve(&problem, noise, 1e-30);
    assert_int_equal(stalled.reason, POISSON_STALLED);
    assert_true(stalled.residual > 1e-17 && stalled.residual < 1e-14);
}

int main(int argc, char **argv)
{
    Machine machine;
    if (!machine_open(argc, argv, &machine))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(manufactured_solutions_converge_at_second_order, &machine),
        cmocka_unit_test_prestate(so_does_one_round_a_body, &machine),
        cmocka_unit_test_prestate(boxes_of_any_size_converge, &machine),
        cmocka_unit_test_prestate(the_cycle_is_symmetric_and_positive, &machine),
        cmocka_unit_test(each_line_basis_diagonalises_its_operator),
        cmocka_unit_test_prestate(a_plain_tile_is_solved_exactly, &machine),
        cmocka_unit_test_prestate(a_sealed_cavity_has_a_mean_of_zero_whatever_its_source, &machine),
        cmocka_unit_test_prestate(a_pack_full_of_isolated_pores_converges, &machine),
        cmocka_unit_test_prestate(a_sphere_and_a_pack_take_few_iterations, &machine),
        cmocka_unit_test_prestate(a_solve_names_its_reason, &machine),
    };
#ifdef __SANITIZE_ADDRESS__ /* these large boxes reach no code of their own */
    cmocka_set_skip_filter("*_take_few_iterations");
#endif
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    world_finish();
    return failures;
}
