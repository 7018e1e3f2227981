#include "density_trend.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/halving.h"
#include "lbm3d/setup/q16_ranges.h"
#include "lbm3d/simulation/adaptation.h"

#include <inttypes.h>
#include <math.h>

static const double MAX_LATTICE_SPEED = 0.15;

typedef struct {
    double start_speed; /* the largest at step 0, in cells a step; zero after a halving */
    DensityTrend trend;
    double reported_ranges[RANGES]; /* of q16, as the plan or the last change printed them */
} Adaptation;

enum { SAVED_ATTRIBUTES = 5 };

static bool applies(const Job *job)
{
    return plan_may_halve(&job->plan) || q16_ranges_adapt(&job->plan);
}

/* Returns whether the ranges of q16 differ from those reported last, and takes them as reported. */
static bool note_ranges(Adaptation *adaptation, const Plan *plan)
{
    bool changed = false;
    for (int kind = 0; kind < RANGES; kind++) {
        changed |= adaptation->reported_ranges[kind] != plan->lattice.ranges[kind];
        adaptation->reported_ranges[kind] = plan->lattice.ranges[kind];
    }
    return changed;
}

static Error *create(void *self, Run *run)
{
    note_ranges(self, &run->job->plan);
    return NULL;
}

static void list_attributes(Adaptation *adaptation, Attribute attributes[SAVED_ATTRIBUTES])
{
    DensityTrend *trend = &adaptation->trend;
    attributes[0] = (Attribute){"density_last", ATTRIBUTE_NUMBER, &trend->last, 1};
    attributes[1] = (Attribute){"density_high_step", ATTRIBUTE_INTEGER, &trend->high_step, 1};
    attributes[2] = (Attribute){"density_climb_step", ATTRIBUTE_INTEGER, &trend->climb_step, 1};
    attributes[3] = (Attribute){"density_climb_base", ATTRIBUTE_NUMBER, &trend->climb_base, 1};
    attributes[4] = (Attribute){"start_speed", ATTRIBUTE_NUMBER, &adaptation->start_speed, 1};
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    Attribute attributes[SAVED_ATTRIBUTES];
    list_attributes(self, attributes);
    return checkpoint_read_optional_attributes(&run->job->world, restart->path, attributes,
                                               SAVED_ATTRIBUTES);
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    Attribute attributes[SAVED_ATTRIBUTES];
    list_attributes(self, attributes);
    g_array_append_vals(draft->attributes, attributes, SAVED_ATTRIBUTES);
}

/* A flow that grows steadily from rest gains at most an eighth from one check to the next. */
static Recurrence checks(int64_t step)
{
    static const int64_t gaps[] = {100, 50, 20, 10, 4, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++)
        if (step >= 8 * gaps[i])
            return recurrence_of_steps(gaps[i]);
    return recurrence_of_steps(1);
}

static int64_t next_step(G_GNUC_UNUSED const void *self, const Run *run)
{
    return recurrence_next(checks(run->simulation.step), run->simulation.step);
}

/* A potential start has peaks of speed at sharp edges, which overshoot and then die away as the
 * flow separates. They must not shorten the time step of the whole run. */
static double speed_limit(const Adaptation *adaptation, int64_t step)
{
    const double allowance = step < 80 ? 1.25 : step < 800 ? 1 : 0;
    return fmax(MAX_LATTICE_SPEED, allowance * adaptation->start_speed);
}

static void report_change(const Run *run, const char *change)
{
    log_line(run->log, "step %" PRId64 ", time %.6g: %s", run->simulation.step,
             plan_time(&run->job->plan, run->simulation.step), change);
}

static Error *adapt_time_step(Adaptation *adaptation, Run *run)
{
    const Plan *plan = &run->job->plan;
    const int64_t step = run->simulation.step;
    FlowTotals totals;
    TRY(simulation_totals(&run->simulation, &totals));
    const double speed = totals.max_speed / plan->units.scale.velocity;
    const double crossing = plan->domain.cells[longest_axis(plan->domain.cells)] / SOUND_SPEED;
    g_autofree char *cause = NULL;
    if (step == 0)
        adaptation->start_speed = speed;
    if (speed > speed_limit(adaptation, step))
        cause = g_strdup_printf("the speed has reached %.3g, or %.2g cells a step",
                                totals.max_speed, speed);
    else if (density_trend_add(&adaptation->trend, step, totals.density_deviation, crossing))
        cause =
            g_strdup_printf("the density is off by up to %.2g%%", 100 * totals.density_deviation);
    else
        return NULL;
    TRY(run_halve_time_step(run));
    *adaptation = (Adaptation){0};
    note_ranges(adaptation, plan);
    g_autofree char *change =
        g_strdup_printf("%s, so the time step is halved to %.6g", cause, plan->units.time_step);
    report_change(run, change);
    return NULL;
}

/* The start and a restart may have widened the ranges too. */
static void report_ranges(Adaptation *adaptation, const Run *run)
{
    if (!note_ranges(adaptation, &run->job->plan))
        return;
    g_autofree char *ranges = q16_ranges_describe(&run->job->plan);
    g_autofree char *change =
        g_strdup_printf("the flow needs wider ranges, so q16 now holds %s", ranges);
    report_change(run, change);
}

static Error *adapt(void *self, Run *run)
{
    const int64_t step = run->simulation.step;
    if (!run_ending(run) && recurrence_due(checks(step), step)) {
        if (plan_may_halve(&run->job->plan))
            TRY(adapt_time_step(self, run));
        TRY(simulation_fit_ranges(&run->simulation));
    }
    report_ranges(self, run);
    return NULL;
}

const ObserverType ADAPTATION_OBSERVER = {.state_bytes = sizeof(Adaptation),
                                          .changes_flow = true,
                                          .applies = applies,
                                          .create = create,
                                          .load = load,
                                          .next_step = next_step,
                                          .run = adapt,
                                          .save = save};
