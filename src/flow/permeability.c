#include "lbm3d/flow/permeability.h"
#include "lbm3d/base/hash.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/creep.h"
#include "lbm3d/flow/gauges.h"

#include <float.h>

/* Of the sample by sound. Before that, the quick start of the flow can hide the slow spreading of
 * the pressure. */
static const double MIN_CROSSINGS = 4;

static const PermeabilityOptions *options_of(const Flow *flow)
{
    return &flow->plan->options->permeability;
}

/* The faces that the flow enters and leaves by, unless the box is periodic. */
static unsigned end_faces(const Flow *flow, int axis)
{
    return faces_periodic(flow->plan->options->faces, axis) ? 0 : 3U << 2 * axis;
}

static Error *conduct(Flow *flow, int axis)
{
    const LatticeOptions *lattice = &flow->plan->lattice;
    const PoissonOptions options = {lattice->device, lattice->partition, lattice->voxels,
                                    end_faces(flow, axis), SMOOTHER_SWEEPS};
    const PoissonOutcome *outcome = &flow->conduction[axis].outcome;
    TRY(conduction_measure(&options, axis, &flow->conduction[axis]));
    if (poisson_succeeded(outcome->reason))
        return NULL;
    return error_new(STATUS_NOT_CONVERGED,
                     "the formation factor along %c did not converge (%s), with a residual of %.3g "
                     "after %d iterations",
                     AXIS_NAMES[axis], poisson_reason_name(outcome->reason), outcome->residual,
                     outcome->iterations);
}

/* The solver takes the place of the lattice's second copy. */
static Error *survey(Flow *flow)
{
    for (int axis = 0; axis < 3; axis++)
        flow->conduction[axis] = (Conduction){NAN, NAN, {.reason = POISSON_NO_SOURCE}};
    lattice_release_spare(&flow->lattice);
    for (int axis = 0; axis < 3; axis++)
        if (options_of(flow)->axes & 1U << axis)
            TRY(conduct(flow, axis));
    return world_agree(flow_plan_world(flow->plan), lattice_restore_spare(&flow->lattice));
}

static Error *drive(Flow *flow)
{
    const int axis = (int)flow->measurement.axis;
    StepPhysics physics = flow->plan->lattice.physics;
    physics.slip_faces = physics.driven_faces = end_faces(flow, axis);
    physics.wall_faces &= ~physics.driven_faces;
    physics.acceleration[axis] = flow->measurement.acceleration[axis];
    return flow_rebuild(flow, &physics);
}

static Error *begin(Flow *flow, int axis, double acceleration)
{
    Measurement *measurement = &flow->measurement;
    measurement->axis = axis;
    measurement->settling = (Settling){0};
    measurement->first_step[axis] = measurement->last_step[axis] = flow->step;
    measurement->acceleration[axis] = acceleration;
    measurement->drift[axis] = measurement->imbalance[axis] = INFINITY;
    measurement->permeability[axis] = measurement->reynolds[axis] = NAN;
    return drive(flow);
}

static double error_of(const Measurement *measurement, int axis)
{
    return measurement->acceleration[axis] > 0
               ? fmax(measurement->drift[axis], measurement->imbalance[axis])
               : INFINITY;
}

static bool needs_flow(const Flow *flow, int axis)
{
    return flow->conduction[axis].connected_cells > 0 &&
           error_of(&flow->measurement, axis) > options_of(flow)->tolerance;
}

static Error *begin_next(Flow *flow)
{
    for (int axis = 0; axis < 3; axis++)
        if (needs_flow(flow, axis))
            return begin(flow, axis, creep_acceleration(flow->plan));
    return NULL;
}

Error *permeability_start(Flow *flow)
{
    TRY(survey(flow));
    return begin_next(flow);
}

/* In another precision, a flow that had stalled moves on. */
Error *permeability_resume(Flow *flow, const Measurement *measurement, Precision its_precision)
{
    flow->measurement = *measurement;
    TRY(survey(flow));
    if (measurement->axis < 0)
        return NULL;
    if (its_precision != flow->plan->lattice.precision) {
        flow->measurement.drift[measurement->axis] = INFINITY;
        settling_forget(&flow->measurement.settling);
    }
    return drive(flow);
}

int64_t permeability_next_step(const Flow *flow)
{
    const Measurement *measurement = &flow->measurement;
    if (measurement->axis < 0)
        return INT64_MAX;
    return measurement->first_step[measurement->axis] +
           MIN(settling_next_look(&measurement->settling), options_of(flow)->max_steps);
}

static double user_acceleration(const Flow *flow, int axis)
{
    const Units *units = &flow->plan->units;
    return flow->measurement.acceleration[axis] * units->scale.velocity / units->time_step;
}

/* In a steady flow the walls bear all of the force. What they do not is speeding the fluid up, or
 * is lost in rounding. `mass` is in cells. */
static Error *weigh_imbalance(Flow *flow, int axis, double mass)
{
    const FlowPlan *plan = flow->plan;
    g_autofree Load *loads = g_new0(Load, plan->solids.scene.count);
    TRY(gauge_bodies(flow, loads));
    double borne = 0;
    for (int body = 0; body < plan->solids.scene.count; body++)
        borne += loads[body].of[LOAD_FORCE + axis];
    for (int face = 0; face < FACES; face++) {
        FaceReading reading = {0};
        if (flow->lattice.options.physics.wall_faces & 1U << face)
            TRY(gauge_face(flow, face, &reading));
        borne += reading.force[axis];
    }
    const double driving = plan->options->fluid.density * mass * pow(plan->domain.spacing, 3) *
                           user_acceleration(flow, axis);
    flow->measurement.imbalance[axis] = isfinite(borne) ? fabs(borne / driving - 1) : INFINITY;
    return NULL;
}

static double rounding(const Flow *flow)
{
    return flow->plan->lattice.precision == PRECISION_FP32 ? FLT_EPSILON : DBL_EPSILON;
}

Error *permeability_look(Flow *flow)
{
    Measurement *measurement = &flow->measurement;
    const int axis = (int)measurement->axis;
    if (flow->step != permeability_next_step(flow) || flow->step == measurement->last_step[axis])
        return NULL;
    Tally totals;
    TRY(fluid_totals(&flow->lattice, &totals));
    const double viscosity = creep_viscosity(flow->plan),
                 acceleration = measurement->acceleration[axis];
    const double reynolds =
        creep_reynolds(sqrt(totals.max[TOTAL_SPEED_SQUARED]), acceleration, viscosity);
    if (reynolds > CREEP_MAX_REYNOLDS)
        return begin(flow, axis, acceleration * CREEP_MAX_REYNOLDS / 1000 / reynolds);

    const double superficial = totals.sum[TOTAL_VELOCITY + axis] / flow_plan_cell_count(flow->plan);
    measurement->last_step[axis] = flow->step;
    measurement->reynolds[axis] = reynolds;
    measurement->permeability[axis] = viscosity * superficial / acceleration;
    const int64_t steps = flow->step - measurement->first_step[axis];
    if (steps == settling_next_look(&measurement->settling)) {
        const double drift = settling_look(&measurement->settling, measurement->permeability[axis],
                                           64 * rounding(flow));
        const bool too_soon =
            (double)steps * SOUND_SPEED < MIN_CROSSINGS * flow->plan->domain.cells[axis];
        measurement->drift[axis] = too_soon ? INFINITY : fmax(drift, rounding(flow));
    }
    return weigh_imbalance(flow, axis, totals.sum[TOTAL_CELLS] + totals.sum[TOTAL_DENSITY_EXCESS]);
}

/* The flow has stopped changing, and more steps would not help. */
static bool is_stalled(const Flow *flow, int axis)
{
    return flow->measurement.drift[axis] <= rounding(flow) ||
           flow->measurement.drift[axis] < flow->measurement.imbalance[axis] / 100;
}

bool permeability_flow_ended(const Flow *flow)
{
    const int axis = (int)flow->measurement.axis;
    return axis < 0 || !needs_flow(flow, axis) || is_stalled(flow, axis) ||
           flow->step - flow->measurement.first_step[axis] >= options_of(flow)->max_steps;
}

Error *permeability_go_on(Flow *flow)
{
    const int axis = (int)flow->measurement.axis;
    if (axis < 0 || !needs_flow(flow, axis))
        return begin_next(flow);
    const AxisResult result = permeability_result(flow, axis);
    g_autofree char *state =
        isfinite(result.error)
            ? g_strdup_printf("its error is about %.2g, above the tolerance of %g", result.error,
                              options_of(flow)->tolerance)
            : g_strdup("it is not yet settling");
    const char *remedy = !is_stalled(flow, axis) ? "raise permeability.max_steps, and add --resume"
                         : flow->plan->lattice.precision == PRECISION_FP32
                             ? "rounding keeps it there, so set solver.precision = \"fp64\" or "
                               "raise permeability.tolerance"
                             : "it has stopped changing, so raise permeability.tolerance";
    return error_new(STATUS_NOT_CONVERGED,
                     "the permeability along %c has not converged after %.0f steps: %s; %s",
                     AXIS_NAMES[axis], result.steps, state, remedy);
}

uint64_t permeability_sample_checksum(const FlowPlan *plan)
{
    uint64_t hash = hash_pair(plan->solids.checksum, plan->options->permeability.sides);
    for (int axis = 0; axis < 3; axis++)
        hash = hash_pair(hash, (uint64_t)plan->domain.cells[axis]);
    for (int axis = 0; axis < 3; axis++)
        if (plan->options->permeability.sides == SIDES_SEALED && plan->split.periodic[axis])
            hash = hash_pair(hash, (uint64_t)axis);
    return hash_pair(hash, (uint64_t)(plan->options->solver.magic * 0x1p50));
}

AxisResult permeability_result(const Flow *flow, int axis)
{
    const Measurement *measurement = &flow->measurement;
    const Conduction *conduction = &flow->conduction[axis];
    const double begun = measurement->acceleration[axis] > 0 ? 1 : NAN;
    AxisResult result = {
        .blocked = conduction->connected_cells == 0,
        .connected_porosity = conduction->connected_cells / flow_plan_cell_count(flow->plan),
        .formation_factor =
            poisson_succeeded(conduction->outcome.reason) ? 1 / conduction->conductivity : NAN,
        .estimate = begun * measurement->permeability[axis] * pow(flow->plan->domain.spacing, 2),
        .error = begun * error_of(measurement, axis),
        .reynolds = begun * measurement->reynolds[axis],
        .acceleration = begun * user_acceleration(flow, axis),
        .steps = begun * (double)(measurement->last_step[axis] - measurement->first_step[axis]),
        .last_step = begun * (double)measurement->last_step[axis],
    };
    result.tortuosity = result.formation_factor * result.connected_porosity;
    if (result.blocked)
        result.estimate = result.error = result.steps = 0;
    result.permeability = result.error <= options_of(flow)->tolerance ? result.estimate : NAN;
    return result;
}
