#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/base/clock.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/drive.h"
#include "lbm3d/flow/ranges.h"
#include "lbm3d/lbm/recast.h"

#include <inttypes.h>
#include <math.h>

static PoissonOptions solver_options(const FlowPlan *plan)
{
    const LatticeOptions *lattice = &plan->lattice;
    return (PoissonOptions){lattice->device, lattice->partition, lattice->voxels,
                            lattice->physics.pressure_faces, plan->options->pressure_step.smoother};
}

/* At the start alone, the solver takes the place of the lattice's second copy, and of its first too
 * if the recast has moved that. */
double pressure_step_bytes(const FlowPlan *plan)
{
    const PoissonOptions options = solver_options(plan);
    const FieldShape spare = lattice_field_shape(&plan->lattice);
    const double recast = recast_bytes(&plan->lattice), bytes = poisson_bytes(&options) + recast;
    if (plan->options->pressure_step.every_steps)
        return bytes;
    const double freed = (recast > 0 ? 2 : 1) * field_bytes(&spare);
    return pressure_step_at_start(plan->options) ? fmax(bytes - freed, 0) : 0;
}

Error *pressure_step_create(Flow *flow)
{
    const PoissonOptions options = solver_options(flow->plan);
    if (!flow->plan->options->pressure_step.every_steps)
        return NULL;
    TRY(world_agree(flow_plan_world(flow->plan), recast_reserve(&flow->lattice)));
    return poisson_create(&options, &flow->poisson);
}

typedef struct {
    Flow *flow;
    PressureArgs args;
    PoissonOutcome outcome; /* of the last solve */
} Pass;

static void launch(const Pass *pass, PressureKernel *kernel)
{
    kernel(pass->args.boundary.step.from.cells, &pass->args, NULL);
}

/* Lets each cell see what its neighbours now hold. */
static Error *refresh(Pass *pass)
{
    flow_touch(pass->flow);
    TRY(flow_prepare(pass->flow));
    pass->args.boundary = lattice_boundary_args(&pass->flow->lattice);
    return NULL;
}

static void write_source(void *context, const Field *source)
{
    Pass *pass = context;
    pass->args.numbers = source->view;
    launch(pass, pass->flow->lattice.kernels->convergence);
}

/* Leaves the solution in the pass's numbers, if there is one. */
static Error *solve(Pass *pass)
{
    Flow *flow = pass->flow;
    PressureReport *report = &flow->pressure_report;
    TRY(poisson_solve(&flow->poisson, &(PoissonSource){write_source, pass},
                      flow->plan->options->pressure_step.tolerance, &pass->outcome));
    const PoissonOutcome *outcome = &pass->outcome;
    pass->args.numbers =
        poisson_succeeded(outcome->reason) ? flow->poisson.solution.view : (FieldView){0};
    report->iterations = MAX(report->iterations, outcome->iterations);
    report->residual = report->residual > outcome->residual ? report->residual : outcome->residual;
    report->reason = outcome->reason == POISSON_NO_SOURCE ? report->reason : outcome->reason;
    return NULL;
}

static Error *project(Pass *pass)
{
    Flow *flow = pass->flow;
    const KernelTable *kernels = flow->lattice.kernels;
    launch(pass, kernels->load_mass_flux);
    TRY(refresh(pass));
    TRY(solve(pass));
    const double to_rate = flow->plan->units.scale.rate / sqrt(flow->plan->solids.fluid_cells);
    flow->pressure_report.divergence_before = pass->outcome.source_norm * to_rate;
    flow->pressure_report.divergence_after = pass->outcome.defect_norm * to_rate;
    if (pass->args.numbers.data)
        launch(pass, kernels->project);
    pass->args.numbers.data = NULL;
    return refresh(pass);
}

/* How fast each velocity face's factor changes, for each step. Sound must cross the box for the
 * fluid to follow as a whole, so no face counts as changing by more than the flow's speed in that
 * time. A factor need not hold beyond the run's end. */
static FaceFactors factor_rates(const Flow *flow)
{
    const FlowPlan *plan = flow->plan;
    const double time = flow_plan_time(plan, flow->step), time_step = plan->units.time_step;
    FaceFactors now, next, rates = {0};
    g_autoptr(Error) beyond_end = drive_factors(plan->faces, time + 0.5 * time_step, &now);
    if (!beyond_end)
        beyond_end = drive_factors(plan->faces, time + 1.5 * time_step, &next);
    for (int face = 0; face < FACES && !beyond_end; face++) {
        const double crossing = plan->domain.cells[longest_axis(plan->domain.cells)] / SOUND_SPEED;
        const double limit = plan->units.speed / plan->faces[face].fastest / crossing;
        rates.of[orientation_face(&flow->lattice.orientation, face)] =
            fmax(-limit, fmin(next.of[face] - now.of[face], limit));
    }
    return rates;
}

static Error *find_pressure(Pass *pass)
{
    const KernelTable *kernels = pass->flow->lattice.kernels;
    launch(pass, kernels->viscous);
    TRY(refresh(pass));
    launch(pass, kernels->load_acceleration);
    TRY(refresh(pass));
    const FaceFactors factors = pass->args.boundary.factors;
    pass->args.boundary.factors = factor_rates(pass->flow);
    pass->args.of_acceleration = true;
    TRY(solve(pass));
    pass->args.boundary.factors = factors;
    return NULL;
}

static Error *refuse(const Flow *flow, const PoissonOutcome *outcome)
{
    static const char *const causes[] = {
        [POISSON_STALLED] = "it stalled at rounding errors",
        [POISSON_OUT_OF_ITERATIONS] = "it ran out of iterations",
        [POISSON_NOT_FINITE] = "its numbers are not finite",
    };
    const char *without = flow->step ? "pressure_step.every_steps = 0"
                          : flow->plan->options->initial.potential
                              ? "initial.velocity to a vector and pressure_step.start = false"
                              : "pressure_step.start = false";
    return error_new(
        STATUS_NOT_CONVERGED,
        "the pressure step did not converge at step %" PRId64 ": %s, with a residual of %.3g "
        "after %d iterations; %sset %s",
        flow->step, causes[outcome->reason], outcome->residual, outcome->iterations,
        isfinite(outcome->residual) ? "raise pressure_step.tolerance above that, or " : "",
        without);
}

/* Round a sharp edge a potential flow is infinitely fast, where a real one separates. The start
 * allows twice the flow's speed, as round a cylinder, or a Mach number of 0.29 if that is more. */
static double starting_speed_limit(const Units *units)
{
    return fmax(fmax(0.17, units->lattice_speed), fmin(2 * units->lattice_speed, 0.4));
}

static unsigned flat_faces(const Lattice *lattice)
{
    const PartitionOptions *split = &lattice->options.partition.options;
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= split->periodic[axis] && split->cells[axis] == 1 ? 3U << 2 * axis : 0;
    return orientation_faces(&lattice->orientation, faces);
}

static Error *take_on_moments(Flow *flow, bool with_pressure)
{
    const double started = clock_now();
    PressureReport *report = &flow->pressure_report;
    Pass pass = {
        .flow = flow,
        .args = {.boundary = lattice_boundary_args(&flow->lattice),
                 .openings = poisson_finest(&flow->poisson)->view.openings,
                 .flat_faces = flat_faces(&flow->lattice),
                 .at_start = flow->step == 0,
                 .speed_limit = flow->step ? INFINITY : starting_speed_limit(&flow->plan->units)}};
    *report = (PressureReport){.solves = report->solves + 1, .reason = POISSON_NO_SOURCE};
    TRY(project(&pass));
    if (with_pressure && poisson_succeeded(pass.outcome.reason))
        TRY(find_pressure(&pass));
    launch(&pass, flow->lattice.kernels->settle);
    flow_touch(flow);
    stream_wait(flow->plan->lattice.device, NULL);
    report->seconds = clock_now() - started;
    return poisson_succeeded(pass.outcome.reason) ? NULL : refuse(flow, &pass.outcome);
}

static Error *take(Flow *flow, bool with_pressure)
{
    recast_to_moments(&flow->lattice);
    Error *failure = take_on_moments(flow, with_pressure);
    recast_back(&flow->lattice);
    return failure;
}

static Error *take_in_spare_memory(Flow *flow)
{
    const PoissonOptions options = solver_options(flow->plan);
    const World *world = flow_plan_world(flow->plan);
    Lattice *lattice = &flow->lattice;
    lattice_release_spare(lattice);
    TRY(world_agree(world, recast_reserve(lattice)));
    recast_to_moments(lattice);
    recast_release_packed(lattice);
    TRY(poisson_create(&options, &flow->poisson));
    g_autoptr(Error) failure = take_on_moments(flow, flow->plan->options->pressure_step.start);
    poisson_destroy(&flow->poisson);
    TRY(world_agree(world, recast_restore_packed(lattice)));
    recast_back(lattice);
    recast_release(lattice);
    TRY(world_agree(world, lattice_restore_spare(lattice)));
    return g_steal_pointer(&failure);
}

Error *pressure_step_start(Flow *flow)
{
    const FlowOptions *options = flow->plan->options;
    if (!pressure_step_at_start(options))
        return NULL;
    TRY(options->pressure_step.every_steps ? take(flow, options->pressure_step.start)
                                           : take_in_spare_memory(flow));
    fluid_start_sponges(&flow->lattice);
    return NULL;
}

Error *pressure_step_repeat(Flow *flow)
{
    TRY(world_agree(flow_plan_world(flow->plan), lattice_save(&flow->lattice)));
    Error *failure = take(flow, true);
    if (failure)
        lattice_revert(&flow->lattice);
    return failure ? failure : ranges_check(flow);
}
