#include "lbm3d/flow/permeability.h"
#include "lbm3d/base/hash.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/stokes_parameters.h"
#include "lbm3d/flow/surface_integrals.h"

#include <float.h>

/* Of the sample by sound. Before that, the quick start of the flow can hide the slow spreading of
 * the pressure. */
static const double MIN_CROSSINGS = 4;

static const PermeabilityOptions *options_of(const Simulation *simulation)
{
    return &simulation->plan->options->permeability;
}

/* The faces that the flow enters and leaves by, unless the box is periodic. */
static unsigned end_faces(const Simulation *simulation, int axis)
{
    return faces_periodic(simulation->plan->options->faces, axis) ? 0 : 3U << 2 * axis;
}

static Error *conduct(Simulation *simulation, int axis)
{
    const LatticeOptions *lattice = &simulation->plan->lattice;
    const PoissonOptions options = {lattice->device, lattice->layout, lattice->voxels,
                                    end_faces(simulation, axis), SMOOTHER_SWEEPS};
    const PoissonOutcome *outcome = &simulation->conduction[axis].outcome;
    TRY(conduction_measure(&options, axis, &simulation->conduction[axis]));
    if (poisson_succeeded(outcome->reason))
        return NULL;
    return error_new(STATUS_NOT_CONVERGED,
                     "the formation factor along %c did not converge (%s), with a residual of %.3g "
                     "after %d iterations",
                     AXIS_NAMES[axis], poisson_reason_name(outcome->reason), outcome->residual,
                     outcome->iterations);
}

/* The solver takes the place of the lattice's second copy. */
static Error *measure_conduction(Simulation *simulation)
{
    for (int axis = 0; axis < 3; axis++)
        simulation->conduction[axis] = (Conduction){NAN, NAN, {.reason = POISSON_NO_SOURCE}};
    lattice_release_spare(&simulation->lattice);
    for (int axis = 0; axis < 3; axis++)
        if (options_of(simulation)->axes & 1U << axis)
            TRY(conduct(simulation, axis));
    return world_agree(plan_world(simulation->plan), lattice_restore_spare(&simulation->lattice));
}

static Error *drive(Simulation *simulation)
{
    const int axis = (int)simulation->measurement.axis;
    StepPhysics physics = simulation->plan->lattice.physics;
    physics.slip_faces = physics.driven_faces = end_faces(simulation, axis);
    physics.wall_faces &= ~physics.driven_faces;
    physics.acceleration[axis] = simulation->measurement.acceleration[axis];
    return simulation_rebuild(simulation, &physics);
}

static Error *begin(Simulation *simulation, int axis, double acceleration)
{
    Measurement *measurement = &simulation->measurement;
    measurement->axis = axis;
    measurement->convergence = (ConvergenceEstimate){0};
    measurement->first_step[axis] = measurement->last_step[axis] = simulation->step;
    measurement->acceleration[axis] = acceleration;
    measurement->drift[axis] = measurement->imbalance[axis] = INFINITY;
    measurement->permeability[axis] = measurement->reynolds[axis] = NAN;
    return drive(simulation);
}

static double error_of(const Measurement *measurement, int axis)
{
    return measurement->acceleration[axis] > 0
               ? fmax(measurement->drift[axis], measurement->imbalance[axis])
               : INFINITY;
}

static bool needs_flow(const Simulation *simulation, int axis)
{
    return simulation->conduction[axis].connected_cells > 0 &&
           error_of(&simulation->measurement, axis) > options_of(simulation)->tolerance;
}

static Error *begin_next(Simulation *simulation)
{
    for (int axis = 0; axis < 3; axis++)
        if (needs_flow(simulation, axis))
            return begin(simulation, axis, stokes_acceleration(simulation->plan));
    return NULL;
}

Error *permeability_start(Simulation *simulation)
{
    TRY(measure_conduction(simulation));
    return begin_next(simulation);
}

/* In another precision, a flow that had stalled moves on. */
Error *permeability_resume(Simulation *simulation, const Measurement *measurement,
                           Precision its_precision)
{
    simulation->measurement = *measurement;
    TRY(measure_conduction(simulation));
    if (measurement->axis < 0)
        return NULL;
    if (its_precision != simulation->plan->lattice.precision) {
        simulation->measurement.drift[measurement->axis] = INFINITY;
        convergence_forget(&simulation->measurement.convergence);
    }
    return drive(simulation);
}

int64_t permeability_next_step(const Simulation *simulation)
{
    const Measurement *measurement = &simulation->measurement;
    if (measurement->axis < 0)
        return INT64_MAX;
    return measurement->first_step[measurement->axis] +
           MIN(convergence_next_sample(&measurement->convergence),
               options_of(simulation)->max_steps);
}

static double user_acceleration(const Simulation *simulation, int axis)
{
    const Units *units = &simulation->plan->units;
    return simulation->measurement.acceleration[axis] * units->scale.velocity / units->time_step;
}

/* In a steady flow the walls bear all of the force. What they do not is speeding the fluid up, or
 * is lost in rounding. `mass` is in cells. */
static Error *weigh_imbalance(Simulation *simulation, int axis, double mass)
{
    const Plan *plan = simulation->plan;
    g_autofree Load *loads = g_new0(Load, plan->solids.scene.count);
    TRY(integrate_body_loads(simulation, loads));
    double borne = 0;
    for (int body = 0; body < plan->solids.scene.count; body++)
        borne += loads[body].of[LOAD_FORCE + axis];
    for (int face = 0; face < FACES; face++) {
        FaceIntegrals reading = {0};
        if (simulation->lattice.options.physics.wall_faces & 1U << face)
            TRY(integrate_face(simulation, face, &reading));
        borne += reading.force[axis];
    }
    const double driving = plan->options->fluid.density * mass * pow(plan->domain.spacing, 3) *
                           user_acceleration(simulation, axis);
    simulation->measurement.imbalance[axis] =
        isfinite(borne) ? fabs(borne / driving - 1) : INFINITY;
    return NULL;
}

static double rounding(const Simulation *simulation)
{
    return simulation->plan->lattice.precision == PRECISION_FP32 ? FLT_EPSILON : DBL_EPSILON;
}

Error *permeability_sample(Simulation *simulation)
{
    Measurement *measurement = &simulation->measurement;
    const int axis = (int)measurement->axis;
    if (simulation->step != permeability_next_step(simulation) ||
        simulation->step == measurement->last_step[axis])
        return NULL;
    Tally totals;
    TRY(fluid_totals(&simulation->lattice, &totals));
    const double viscosity = stokes_viscosity(simulation->plan),
                 acceleration = measurement->acceleration[axis];
    const double reynolds =
        stokes_reynolds(sqrt(totals.max[TOTAL_SPEED_SQUARED]), acceleration, viscosity);
    if (reynolds > STOKES_MAX_REYNOLDS)
        return begin(simulation, axis, acceleration * STOKES_MAX_REYNOLDS / 1000 / reynolds);

    const double superficial =
        totals.sum[TOTAL_VELOCITY + axis] / plan_cell_count(simulation->plan);
    measurement->last_step[axis] = simulation->step;
    measurement->reynolds[axis] = reynolds;
    measurement->permeability[axis] = viscosity * superficial / acceleration;
    const int64_t steps = simulation->step - measurement->first_step[axis];
    if (steps == convergence_next_sample(&measurement->convergence)) {
        const double drift = convergence_add_sample(
            &measurement->convergence, measurement->permeability[axis], 64 * rounding(simulation));
        const bool too_soon =
            (double)steps * SOUND_SPEED < MIN_CROSSINGS * simulation->plan->domain.cells[axis];
        measurement->drift[axis] = too_soon ? INFINITY : fmax(drift, rounding(simulation));
    }
    return weigh_imbalance(simulation, axis,
                           totals.sum[TOTAL_CELLS] + totals.sum[TOTAL_DENSITY_EXCESS]);
}

/* The flow has stopped changing, and more steps would not help. */
static bool is_stalled(const Simulation *simulation, int axis)
{
    return simulation->measurement.drift[axis] <= rounding(simulation) ||
           simulation->measurement.drift[axis] < simulation->measurement.imbalance[axis] / 100;
}

bool permeability_flow_ended(const Simulation *simulation)
{
    const int axis = (int)simulation->measurement.axis;
    return axis < 0 || !needs_flow(simulation, axis) || is_stalled(simulation, axis) ||
           simulation->step - simulation->measurement.first_step[axis] >=
               options_of(simulation)->max_steps;
}

Error *permeability_go_on(Simulation *simulation)
{
    const int axis = (int)simulation->measurement.axis;
    if (axis < 0 || !needs_flow(simulation, axis))
        return begin_next(simulation);
    const AxisResult result = permeability_result(simulation, axis);
    g_autofree char *state =
        isfinite(result.error)
            ? g_strdup_printf("its error is about %.2g, above the tolerance of %g", result.error,
                              options_of(simulation)->tolerance)
            : g_strdup("it is not yet settling");
    const char *remedy = !is_stalled(simulation, axis)
                             ? "raise permeability.max_steps, and add --resume"
                         : simulation->plan->lattice.precision == PRECISION_FP32
                             ? "rounding keeps it there, so set solver.precision = \"fp64\" or "
                               "raise permeability.tolerance"
                             : "it has stopped changing, so raise permeability.tolerance";
    return error_new(STATUS_NOT_CONVERGED,
                     "the permeability along %c has not converged after %.0f steps: %s; %s",
                     AXIS_NAMES[axis], result.steps, state, remedy);
}

uint64_t permeability_sample_checksum(const Plan *plan)
{
    uint64_t hash = hash_pair(plan->solids.checksum, plan->options->permeability.sides);
    for (int axis = 0; axis < 3; axis++)
        hash = hash_pair(hash, (uint64_t)plan->domain.cells[axis]);
    for (int axis = 0; axis < 3; axis++)
        if (plan->options->permeability.sides == SIDES_SEALED && plan->split.periodic[axis])
            hash = hash_pair(hash, (uint64_t)axis);
    return hash_pair(hash, (uint64_t)(plan->options->solver.magic * 0x1p50));
}

AxisResult permeability_result(const Simulation *simulation, int axis)
{
    const Measurement *measurement = &simulation->measurement;
    const Conduction *conduction = &simulation->conduction[axis];
    const double begun = measurement->acceleration[axis] > 0 ? 1 : NAN;
    AxisResult result = {
        .blocked = conduction->connected_cells == 0,
        .connected_porosity = conduction->connected_cells / plan_cell_count(simulation->plan),
        .formation_factor =
            poisson_succeeded(conduction->outcome.reason) ? 1 / conduction->conductivity : NAN,
        .estimate =
            begun * measurement->permeability[axis] * pow(simulation->plan->domain.spacing, 2),
        .error = begun * error_of(measurement, axis),
        .reynolds = begun * measurement->reynolds[axis],
        .acceleration = begun * user_acceleration(simulation, axis),
        .steps = begun * (double)(measurement->last_step[axis] - measurement->first_step[axis]),
        .last_step = begun * (double)measurement->last_step[axis],
    };
    result.tortuosity = result.formation_factor * result.connected_porosity;
    if (result.blocked)
        result.estimate = result.error = result.steps = 0;
    result.permeability = result.error <= options_of(simulation)->tolerance ? result.estimate : NAN;
    return result;
}
