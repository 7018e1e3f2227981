/* Times the Poisson solver with each smoother, and its kernels: bench_poisson cpu|gpu SIDE... */
#include "obstacles.h"
#include "timing.h"

typedef struct {
    Problem problem;
    Field source;
    double tolerance;
    PoissonOutcome outcome;
} Trial;

static void trial_clear(Trial *trial)
{
    problem_clear(&trial->problem);
    field_destroy(&trial->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static void copy_source(void *context, const Field *b)
{
    const Field *source = context;
    assert_succeeds(device_copy(b->buffer.device, b->buffer.data, source->buffer.data,
                                (size_t)field_bytes(&b->shape)));
}

static void solve_trial(void *context)
{
    Trial *trial = context;
    assert_succeeds(poisson_solve(&trial->problem.poisson,
                                  &(PoissonSource){copy_source, &trial->source}, trial->tolerance,
                                  &trial->outcome));
    assert_int_equal(trial->outcome.reason, POISSON_CONVERGED);
}

static KrylovArgs krylov_args(const Poisson *poisson)
{
    return (KrylovArgs){poisson_finest(poisson)->view, poisson->solution.view,
                        poisson->direction.view, 1e-3};
}

static void subtract_Ax(void *context)
{
    const Poisson *poisson = context;
    const KrylovArgs args = krylov_args(poisson);
    level_kernels(poisson_finest(poisson))
        ->subtract_Ax(level_pencils(poisson_finest(poisson)).at, &args, NULL);
}

static void update_solution(void *context)
{
    const Poisson *poisson = context;
    const KrylovArgs args = krylov_args(poisson);
    level_kernels(poisson_finest(poisson))
        ->update_solution(level_pencils(poisson_finest(poisson)).at, &args, poisson->parts.data);
}

static void p_dot_Ap(void *context)
{
    const Poisson *poisson = context;
    const KrylovArgs args = krylov_args(poisson);
    level_kernels(poisson_finest(poisson))
        ->p_dot_Ap(level_pencils(poisson_finest(poisson)).at, &args, poisson->parts.data);
}

/* The bytes are those of each number that a cell must read or write, counted once. */
static void time_operator(Problem *problem)
{
    const struct {
        const char *name;
        void (*work)(void *context);
        int bytes;
    } kernels[] = {{"r -= A x", subtract_Ax, 25},
                   {"x += a p, r -= a A p, r . r", update_solution, 37},
                   {"p . A p", p_dot_Ap, 5}};
    const Device *device = problem->poisson.options.device;
    const double copy_rate = timing_copy_rate(device);
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        const double seconds = timing_median(device, kernels[i].work, &problem->poisson);
        const double rate = (double)kernels[i].bytes * own_count(problem) / seconds;
        printf("  %-28s %7.3f ms, %4.0f GB/s, %3.0f%% of the copy rate of %.0f GB/s\n",
               kernels[i].name, 1e3 * seconds, rate / 1e9, 100 * rate / copy_rate, copy_rate / 1e9);
    }
}

static void time_solves(const Machine *machine, const char *name, Setup *setup)
{
    g_auto(Trial) trial = {0};
    problem_create(machine, setup, &trial.problem);
    Poisson *poisson = &trial.problem.poisson;
    assert_succeeds(field_create(&machine->device, &poisson->solution.shape, &trial.source));
    write_source(&(Source){&trial.problem, stream_inflow}, &trial.source);
    PoissonOptions options = poisson->options;
    for (options.smoother = 0; options.smoother <= SMOOTHER_TILES; options.smoother++) {
        poisson_destroy(poisson);
        assert_succeeds(poisson_create(&options, poisson));
        trial.tolerance = 1e-8;
        solve_trial(&trial);
        const int iterations = trial.outcome.iterations;
        trial.tolerance = 1e-6;
        const double seconds = timing_median(&machine->device, solve_trial, &trial);
        printf("%4d^3 %-6s %-6s: %2d iterations to 1e-8; %2d to 1e-6, in %.4f s\n", setup->cells[0],
               name, options.smoother == SMOOTHER_TILES ? "tiles" : "sweeps", iterations,
               trial.outcome.iterations, seconds);
    }
    if (setup->geometry.count == 1)
        time_operator(&trial.problem);
}

int main(int argc, char **argv)
{
    Machine machine;
    if (!machine_open(argc, argv, &machine))
        return EXIT_FAILURE;
    puts(machine.device.name);
    for (int i = 2; i < argc; i++) {
        guint64 side;
        assert_true(g_ascii_string_to_unsigned(argv[i], 10, 16, 1024, &side, NULL));
        g_auto(Obstacle) sphere;
        g_auto(Obstacle) pack;
        obstacle_sphere((int)side, &sphere);
        obstacle_pack((int)side, (double)side / 16, 0.4, &pack);
        time_solves(&machine, "sphere", &sphere);
        time_solves(&machine, "pack", &pack);
    }
    world_finish();
    return EXIT_SUCCESS;
}
