#include "lbm3d/diagnostics/passages.h"
#include "lbm3d/diagnostics/scalar_totals.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/scalars.h"
#include "lbm3d/setup/steady_criterion.h"
#include "lbm3d/setup/time_scales.h"

#include <math.h>

#define FIELD_NAME "steady_velocity"
#define SCALARS_FIELD "steady_scalar"

/* Where scalars may be all that changes, the velocity's size counts as at least this share of the
 * typical speed. Fluid at rest would otherwise never be steady beside its own rounding. */
static const double LEAST_SPEED = 0.01;

typedef struct {
    int64_t remembered_tick; /* of the last check, whose velocity is kept; negative before any */
    double change; /* the largest relative one, per flow time; NaN before the second check */
    SteadyCriterion criterion;
} Steady;

static bool applies(const Job *job)
{
    return job->source.options.time.steady > 0;
}

static void declare(const Job *job, Needs *needs)
{
    static const Scaling scalings[] = {SCALES_AS_VELOCITY, SCALES_AS_VELOCITY, SCALES_AS_VELOCITY};
    const LatticeOptions *lattice = &job->plan.lattice;
    field_declare(&needs->fields, &(FieldSpec){FIELD_NAME, lattice->layout.whole, 3,
                                               precision_unpacked(lattice->precision),
                                               .checkpointed = true, scalings});
    const FieldSpec scalars =
        scalar_field_spec(&job->plan, SCALARS_FIELD, precision_unpacked(lattice->precision));
    if (scalars.components)
        field_declare(&needs->fields, &scalars);
}

static void mark_remembered(Simulation *simulation)
{
    simulation_set_samples(simulation, FIELD_NAME, 1);
    if (scalars_count(simulation->plan->options))
        simulation_set_samples(simulation, SCALARS_FIELD, 1);
}

static Error *create(void *self, Run *run)
{
    *(Steady *)self =
        (Steady){-1, NAN, steady_criterion(&run->job->plan, run->job->source.options.time.steady)};
    return NULL;
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    Steady *steady = self;
    if (checkpoint_steady_applies(&restart->header, &run->job->plan)) {
        mark_remembered(&run->simulation);
        steady->remembered_tick = restart->header.steady_tick;
        steady->change = restart->header.steady_change;
    }
    return NULL;
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    const Steady *steady = self;
    draft->header.steady_tick = steady->remembered_tick;
    draft->header.steady_change = steady->change;
}

static Recurrence checks(const Run *run)
{
    return (Recurrence){(double)steady_interval(&run->job->plan), run->job->plan.halvings};
}

static int64_t next_step(G_GNUC_UNUSED const void *self, const Run *run)
{
    return recurrence_next(checks(run), run->simulation.step);
}

static int queue_change(const Lattice *lattice, const Box *box, const void *remembered)
{
    const ChangeArgs args = {fluid_box_view(lattice, box),
                             lattice_stored_view(lattice, remembered, box)};
    return lattice->kernels->diagnostics.change(view_launch(&args.fluid.field).at, &args,
                                                lattice->staging.data);
}

/* Collective. Gives the sums CHANGE_* over all the fluid, by volume. */
static Error *measure_change(Simulation *simulation, Tally *tally)
{
    *tally = (Tally){0};
    for (int i = 0; i < simulation->plan->block_count; i++) {
        Lattice *lattice = &simulation->blocks[i].lattice;
        Tally part;
        TRY(lattice_reduce_owned(lattice, &lattice->options.layout.whole, queue_change,
                                 &field_set_find(&lattice->fields, FIELD_NAME)->field, &part));
        for (int k = 0; k < TALLY_SUMS; k++)
            tally->sum[k] +=
                part.sum[k] * nesting_volume_share(plan_nesting(simulation->plan->blocks[i]));
    }
    return NULL;
}

/* Collective. Raises *change to the largest share of a flow that still charges a Windkessel. That
 * need not move the fluid, and may last for many flow times. */
static Error *include_charging(Simulation *simulation, double *change)
{
    const Plan *plan = simulation->plan;
    const Openings *openings = &plan->openings;
    if (openings->outlets == 0)
        return NULL;
    g_autofree OpeningState *states = g_new0(OpeningState, openings->count);
    TRY(passages_read_network(simulation, states, &(double){0}));
    const double time = (double)plan_tick(plan, simulation->step) * plan->units.time_step;
    double charging = 0, flow = 0;
    for (int i = 0; i < openings->count; i++) {
        const Opening *one = &openings->all[i];
        flow = fmax(flow, fabs(states[i].flow_rate));
        if (opening_has_capacitor(one))
            charging =
                fmax(charging,
                     fabs(states[i].flow_rate -
                          (states[i].capacitor - waveform_at(one->waveform, time)) / one->distal));
    }
    *change = charging > *change * flow ? charging / flow : *change;
    return NULL;
}

/* Remembers the velocity and the scalars, and measures the change if it remembered one before. */
static Error *check(void *self, Run *run)
{
    Steady *steady = self;
    const int64_t step = run->simulation.step;
    const int64_t tick = plan_tick(&run->job->plan, step), last = steady->remembered_tick;
    if (last == tick || (last >= 0 && !recurrence_due(checks(run), step)))
        return NULL;
    Tally tally;
    TRY(measure_change(&run->simulation, &tally));
    double of_scalars = 0;
    TRY(scalars_measure_change(&run->simulation, SCALARS_FIELD, &of_scalars));
    const Plan *plan = &run->job->plan;
    const double least = scalars_count(plan->options) ? LEAST_SPEED * plan->units.lattice_speed : 0;
    const double difference = tally.sum[CHANGE_DIFFERENCE];
    const double norm = tally.sum[CHANGE_NORM] + least * least * plan->solids.fluid_volume;
    const double flow_times = (double)(tick - last) / steady_flow_time(plan);
    if (last >= 0)
        steady->change =
            fmax(difference == 0 ? 0 : sqrt(difference / norm), of_scalars) / flow_times;
    TRY(include_charging(&run->simulation, &steady->change));
    mark_remembered(&run->simulation);
    steady->remembered_tick = tick;
    return NULL;
}

/* The flow settles anew with less compressibility, so the last change no longer counts. */
static Error *time_step_halved(void *self, Run *run)
{
    Steady *steady = self;
    steady->remembered_tick *= 2;
    steady->change = NAN;
    steady->criterion = steady_criterion(&run->job->plan, steady->criterion.tolerance);
    return NULL;
}

static const char *ending(const void *self, const Run *run)
{
    const Steady *steady = self;
    return steady_criterion_met(&steady->criterion, steady->change, steady->remembered_tick,
                                plan_tick(&run->job->plan, run->simulation.step))
               ? "steady"
               : NULL;
}

static void report(const void *self, const Run *run, const Error *outcome)
{
    const Steady *steady = self;
    const SteadyCriterion *criterion = &steady->criterion;
    if (outcome || ending(self, run))
        return;
    if (criterion->drive_tick > 0 && steady->remembered_tick < criterion->first_check)
        log_line(
            run->log,
            "not steady: an inlet's ramp or a waveform changes until time %.6g, and the run ended "
            "before the flow could be compared after that",
            (double)criterion->drive_tick * run->job->plan.units.time_step);
    else if (!isnan(steady->change))
        log_line(run->log, "not steady: the last change per flow time was %.2g", steady->change);
}

const ObserverType STEADY_OBSERVER = {.state_bytes = sizeof(Steady),
                                      .applies = applies,
                                      .declare = declare,
                                      .create = create,
                                      .load = load,
                                      .next_step = next_step,
                                      .run = check,
                                      .time_step_halved = time_step_halved,
                                      .ending = ending,
                                      .save = save,
                                      .report = report};
