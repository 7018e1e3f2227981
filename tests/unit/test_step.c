/* Every tuned step against the plain gather step. With the argument "gpu", on the GPU. */
#include "machine.h"

#include "lbm3d/boundary/rules.h"
#include "lbm3d/lbm/fault.h"
#include "lbm3d/lbm/fluid.h"
#include "lbm3d/lbm/step.h"

#include <float.h>
#include <string.h>

enum { STEPS = 4 };

static const FaceFactors STILL[STEPS];

typedef struct {
    int cells[3];
    unsigned walled_axes;
    Precision precision;
    Scheme scheme;
    double smagorinsky;
    bool wall_model;
} Trial;

/* Every wall slides, each in its own direction. */
static void create(const Machine *machine, const Trial *trial, Lattice *lattice)
{
    LatticeOptions options = {.device = &machine->device,
                              .scheme = trial->scheme,
                              .precision = trial->precision,
                              .ranges = {0.25, 0.25, 0.125},
                              .physics = {.tau = 0.56,
                                          .smagorinsky = trial->smagorinsky,
                                          .wall_model = trial->wall_model,
                                          .magic = trial->scheme == SCHEME_POPULATIONS ? 0.2 : 0,
                                          .acceleration = {1e-4, -2e-4, 3e-4}}};
    LayoutOptions split = {.cells = {trial->cells[0], trial->cells[1], trial->cells[2]},
                           .ranks = {1, 1, 1}};
    bool *periodic = split.periodic;
    for (int face = 0; face < FACES; face++) {
        periodic[face / 2] = !(trial->walled_axes & 1U << face / 2);
        options.physics.wall_faces |= periodic[face / 2] ? 0 : 1U << face;
        for (int axis = 0; axis < 3; axis++)
            options.physics.wall_velocity[face][axis] =
                axis == face / 2 ? 0 : 0.05 * sin(1 + face + 7 * axis);
    }
    options.layout = layout_create(&machine->world, &split);
    assert_succeeds(lattice_create(&options, lattice));

    const Box *box = &options.layout.patch;
    const int count = (int)box_volume(box);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree FluidCell *cells = g_new(FluidCell, count);
    for (int i = 0; i < count; i++) {
        cells[i].density_excess = g_rand_double_range(random, -0.05, 0.05);
        for (int axis = 0; axis < 3; axis++)
            cells[i].velocity[axis] = g_rand_double_range(random, -0.1, 0.1);
    }
    assert_succeeds(fluid_set(lattice, box, cells));
}

/* The whole array: cells, ghosts and padding. In q16 the numbers are counts of quanta. */
static double *download(const Lattice *lattice, size_t *count)
{
    const FieldShape shape = lattice_field_shape(&lattice->options);
    const size_t bytes = (size_t)field_bytes(&shape);
    g_autofree void *raw = g_malloc(bytes);
    assert_succeeds(device_copy(lattice->options.device, raw, lattice->now.buffer.data, bytes));
    const bool packed = shape.precision == PRECISION_Q16;
    *count = bytes / (packed ? sizeof(int16_t) : precision_bytes(shape.precision));
    double *numbers = g_new0(double, *count);
    for (size_t i = 0; i < *count; i++)
        numbers[i] =
            packed ? ((const int16_t *)raw)[i] : precision_read(shape.precision, raw, (int64_t)i);
    return numbers;
}

static double *after_gathering(const Machine *machine, const Trial *trial, FieldShape *shape,
                               size_t *count)
{
    g_auto(Lattice) lattice = {0};
    create(machine, trial, &lattice);
    *shape = lattice.now.shape;
    for (int step = 0; step < STEPS; step++) {
        BoundaryArgs args = {.step = lattice_step_args(&lattice)};
        args.step.seed = lattice_dither_seed(&lattice.now, step, COLLISION_SALT);
        lattice.kernels->boundary.gather_step(args.step.from.cells, &args, NULL);
        lattice_swap(&lattice);
    }
    return download(&lattice, count);
}

static double *after_tuned_steps(const Machine *machine, const Trial *trial, Tiling tiling,
                                 size_t *count)
{
    g_auto(Lattice) lattice = {0};
    create(machine, trial, &lattice);
    lattice.tiling = tiling;
    Fault fault;
    lattice_queue_steps(&lattice, &(Steps){0, STEPS, .factors = STILL});
    assert_succeeds(lattice_find_fault(&lattice, &fault));
    assert_int_equal(fault.steps, 0);
    return download(&lattice, count);
}

/* Tiles of any shape and depth give the same bits, and those are the reference's to rounding. */
static void compare(const Machine *machine, const Trial *trial)
{
    const LatticeKernels *kernels =
        lattice_kernels(machine->device.is_gpu, trial->scheme, trial->precision);
    const double rounding = (double[]){FLT_EPSILON, DBL_EPSILON, 1}[trial->precision];
    if (!kernels)
        return;
    size_t count = 0;
    FieldShape shape;
    g_autofree double *reference = after_gathering(machine, trial, &shape, &count);
    g_autofree double *first = NULL;
    for (int i = 0; i < 2 * kernels->bulk.step_count; i++) {
        const Tiling tiling = {&kernels->bulk.steps[i / 2], i % 2 ? 1 : 7};
        if (!tiling_allows(&machine->device, tiling.kernel, &shape))
            continue;
        g_autofree double *stepped = after_tuned_steps(machine, trial, tiling, &count);
        for (size_t k = 0; k < count; k++)
            assert_near(stepped[k], reference[k], rounding);
        if (first)
            assert_memory_equal(stepped, first, count * sizeof *first);
        else
            first = g_steal_pointer(&stepped);
    }
    assert_non_null(first);
}

TEST(stepping_equals_gathering)
{
    const int shapes[][3] = {{1, 1, 1},    {2, 2, 2},   {3, 1, 2},   {1, 1, 300},
                             {13, 11, 17}, {128, 5, 8}, {257, 3, 4}, {31, 1, 33}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        for (unsigned walled_axes = 0; walled_axes < 8; walled_axes++)
            for (Precision precision = 0; precision < PRECISIONS; precision++)
                for (Scheme scheme = 0; scheme < SCHEMES; scheme++)
                    compare(*test_state, &(Trial){{shapes[i][0], shapes[i][1], shapes[i][2]},
                                                  walled_axes,
                                                  precision,
                                                  .scheme = scheme});
}

TEST(stepping_equals_gathering_over_many_rows)
{
    for (Scheme scheme = 0; scheme < SCHEMES; scheme++) {
        compare(*test_state, &(Trial){{37, 35, 36}, 5, PRECISION_FP32, .scheme = scheme});
        compare(*test_state, &(Trial){{37, 35, 36}, 2, PRECISION_FP64, .scheme = scheme});
        compare(*test_state, &(Trial){{67, 35, 36}, 3, PRECISION_Q16, .scheme = scheme});
        compare(*test_state, &(Trial){{130, 35, 9}, 4, PRECISION_Q16, .scheme = scheme});
        compare(*test_state, &(Trial){{1041, 3, 2}, 0, PRECISION_FP32, .scheme = scheme});
    }
}

TEST(stepping_equals_gathering_in_random_boxes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 0; count < 24; count++) {
        Trial trial = {0};
        for (int axis = 0; axis < 3; axis++)
            trial.cells[axis] = g_rand_int_range(random, 1, axis == count % 3 ? 300 : 9);
        trial.walled_axes = (unsigned)g_rand_int_range(random, 0, 8);
        trial.precision = (Precision)g_rand_int_range(random, 0, PRECISIONS);
        trial.scheme = (Scheme)g_rand_int_range(random, 0, SCHEMES);
        compare(*test_state, &trial);
    }
}

static void compare_filtered(const Machine *machine, const Trial *trial)
{
    g_auto(Lattice) lattice = {0};
    g_auto(Boundary) boundary = {0};
    Fault fault;
    FieldShape shape;
    size_t count = 0;
    create(machine, trial, &lattice);
    assert_int_equal(bit_count(lattice.stored_physics.filtered_faces), 4);
    assert_succeeds(boundary_create(&lattice, &boundary));
    assert_succeeds(stencil_set_create(&lattice, boundary.cuts, &boundary.stencils));
    assert_succeeds(boundary_apply_rules(&boundary));
    lattice_queue_steps(&lattice, &(Steps){0, STEPS, .factors = STILL});
    assert_succeeds(lattice_find_fault(&lattice, &fault));
    g_autofree double *stepped = download(&lattice, &count);
    Trial plain = *trial;
    plain.wall_model = false;
    g_autofree double *reference = after_gathering(machine, &plain, &shape, &count);
    /* In q16 the stress is rounded before the filter as well as after it. */
    const double rounding = (double[]){FLT_EPSILON, DBL_EPSILON, 2}[trial->precision];
    for (size_t k = 0; k < count; k++)
        assert_near(stepped[k], reference[k], rounding);
}

/* Only the walls' edges are gathered again. At this viscosity the wall model has no share. */
TEST(filtering_a_sliding_wall_equals_gathering_it)
{
    for (Precision precision = 0; precision < PRECISIONS; precision++)
        for (int modelled = 0; modelled < 2; modelled++)
            compare_filtered(*test_state,
                             &(Trial){{37, 9, 8}, 5, precision, SCHEME_MOMENTS, 0.1, modelled});
    compare_filtered(*test_state,
                     &(Trial){{37, 9, 8}, 6, PRECISION_FP64, SCHEME_POPULATIONS, 0.1, false});
}

TEST(some_tile_fits_turing)
{
    Device turing = ((Machine *)*test_state)->device;
    turing.shared_bytes = 65536;
    for (Precision precision = 0; precision < PRECISIONS; precision++)
        assert_true(tiling_choose(&turing,
                                  &lattice_kernels(turing.is_gpu, SCHEME_MOMENTS, precision)->bulk,
                                  &(FieldShape){.cells = {512, 512, 512}}, false)
                        .kernel->shared_bytes <= 65536);
}

TEST(a_step_sends_only_the_populations_that_cross)
{
    const Machine *machine = *test_state;
    const LayoutOptions split = {{32, 8, 8}, {true, true, true}, {1, 1, 1}, .self_exchange = 6};
    const LatticeOptions options = {&machine->device, layout_create(&machine->world, &split),
                                    .scheme = SCHEME_POPULATIONS};
    g_auto(Lattice) lattice = {0};
    assert_succeeds(lattice_create(&options, &lattice));
    const size_t faces = 4 * 32 * 8 * 5, edges = 4 * 32;
    assert_int_equal(lattice.crossing.transport.boxes.out.bytes, (faces + edges) * sizeof(float));
}

/* The tuned step takes it for a moving wall, and only its edges are done again. */
TEST(a_uniform_inlet_equals_any_other)
{
    const Machine *machine = *test_state;
    const LayoutOptions split = {{9, 8, 7}, {false, false, true}, .ranks = {1, 1, 1}};
    double velocities[10 * 9][3];
    for (size_t i = 0; i < G_N_ELEMENTS(velocities); i++)
        memcpy(velocities[i], (double[]){0.05, 0, -0.01}, sizeof *velocities);
    const FaceFactors factors[STEPS] = {{.of = {1}}, {.of = {0.5}}, {.of = {-1}}, {.of = {1.5}}};
    for (Scheme scheme = 0; scheme < SCHEMES; scheme++) {
        g_autofree double *first = NULL;
        for (unsigned uniform = 0; uniform < 2; uniform++) {
            const LatticeOptions options = {&machine->device,
                                            layout_create(&machine->world, &split),
                                            scheme,
                                            PRECISION_FP64,
                                            .physics = {.tau = 0.56,
                                                        .velocity_faces = 1U << X_MIN,
                                                        .uniform_faces = uniform << X_MIN,
                                                        .wall_faces = 1U << X_MAX | 1U << Y_MIN,
                                                        .slip_faces = 1U << Y_MAX},
                                            .face_values = {*velocities}};
            g_auto(Lattice) lattice = {0};
            Fault fault;
            size_t count = 0;
            g_auto(Boundary) boundary = {0};
            assert_succeeds(lattice_create(&options, &lattice));
            assert_succeeds(boundary_create(&lattice, &boundary));
            assert_succeeds(boundary_apply_rules(&boundary));
            lattice_queue_steps(&lattice, &(Steps){0, STEPS, .factors = factors});
            assert_succeeds(lattice_find_fault(&lattice, &fault));
            g_autofree double *stepped = download(&lattice, &count);
            for (size_t k = 0; first && k < count; k++)
                assert_near(stepped[k], first[k], DBL_EPSILON);
            first = first ? first : g_steal_pointer(&stepped);
        }
    }
}

/* A huge density in one cell spoils its neighbours in one step, of which the one below comes first.
 */
static void report_first_unsound_cell(const Machine *machine, Scheme scheme)
{
    g_auto(Lattice) lattice = {0};
    create(machine, &(Trial){{40, 150, 9}, 0, PRECISION_FP32, .scheme = scheme}, &lattice);
    const Box cell = {.first = {33, 140, 6}, .cells = {1, 1, 1}, .stride = {1, 1, 1}};
    assert_succeeds(fluid_set(&lattice, &cell, &(FluidCell){.density_excess = 1000}));
    Fault fault;
    lattice_queue_steps(&lattice, &(Steps){0, STEPS, .factors = STILL});
    assert_succeeds(lattice_find_fault(&lattice, &fault));
    assert_int_equal(fault.steps, 1);
    const int expected[3] = {32, 140,
                             5}; /* the march is along x, and rows follow one another in z */
    assert_memory_equal(fault.cell, expected, sizeof expected);
}

TEST(the_first_unsound_cell_is_reported)
{
    for (Scheme scheme = 0; scheme < SCHEMES; scheme++)
        report_first_unsound_cell(*test_state, scheme);
}

/* Two cells run into the one between them, whose density alone leaves its range. */
static void report_overflow(const Machine *machine, const StepKernel *kernel, int x)
{
    g_auto(Lattice) lattice = {0};
    create(machine, &(Trial){{130, 5, 4}, 0, PRECISION_Q16, .scheme = SCHEME_MOMENTS}, &lattice);
    if (!tiling_allows(&machine->device, kernel, &lattice.now.shape))
        return;
    lattice.tiling.kernel = kernel;
    const Box *box = &lattice.options.layout.patch;
    g_autofree FluidCell *cells = g_new(FluidCell, (int)box_volume(box));
    for (int i = 0; i < (int)box_volume(box); i++)
        cells[i] = (FluidCell){.density_excess = 0.18};
    cells[box_index(box, (int[]){x, 1, 2})].velocity[1] = 0.2;
    cells[box_index(box, (int[]){x, 3, 2})].velocity[1] = -0.2;
    assert_succeeds(fluid_set(&lattice, box, cells));
    Fault fault;
    lattice_queue_steps(&lattice, &(Steps){0, 1, .factors = STILL});
    assert_succeeds(lattice_find_fault(&lattice, &fault));
    assert_int_equal(fault.steps, 1);
    const int expected[3] = {x, 2, 2};
    assert_memory_equal(fault.cell, expected, sizeof expected);
}

TEST(every_tile_reports_the_cell_that_overflows)
{
    const Machine *machine = *test_state;
    const BulkKernels *bulk =
        &lattice_kernels(machine->device.is_gpu, SCHEME_MOMENTS, PRECISION_Q16)->bulk;
    for (int i = 0; i < bulk->step_count; i++)
        for (int x = 126; x < 130; x++)
            report_overflow(machine, &bulk->steps[i], x);
}

int main(int argc, char **argv)
{
    Machine machine;
    if (!machine_open(argc, argv, &machine))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(stepping_equals_gathering, &machine),
        cmocka_unit_test_prestate(stepping_equals_gathering_over_many_rows, &machine),
        cmocka_unit_test_prestate(stepping_equals_gathering_in_random_boxes, &machine),
        cmocka_unit_test_prestate(filtering_a_sliding_wall_equals_gathering_it, &machine),
        cmocka_unit_test_prestate(some_tile_fits_turing, &machine),
        cmocka_unit_test_prestate(a_step_sends_only_the_populations_that_cross, &machine),
        cmocka_unit_test_prestate(a_uniform_inlet_equals_any_other, &machine),
        cmocka_unit_test_prestate(the_first_unsound_cell_is_reported, &machine),
        cmocka_unit_test_prestate(every_tile_reports_the_cell_that_overflows, &machine),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    world_finish();
    return failures;
}
