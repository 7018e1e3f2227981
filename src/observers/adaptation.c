#include "lbm3d/simulation/adaptation.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/halving.h"
#include "lbm3d/setup/q16_ranges.h"

#include <inttypes.h>
#include <math.h>

static const double MAX_LATTICE_SPEED = 0.15;

/* The density deviations that are too high to last, and too high to be still rising. */
static const double HIGH_DENSITY = 0.03, URGENT_DENSITY = 0.04;

/* Sound from a sudden start or a jump of an inlet has left after so many crossings of the box. */
static const double SOUND_CROSSINGS = 4;

/* The checks in a row, up to the last one, that found the density deviation high. */
typedef struct {
    int64_t first_step;
    double peak; /* zero if the last check did not */
} DensitySpell;

typedef struct {
    DensitySpell spell;
    double reported_ranges[RANGES]; /* of q16, as the plan or the last change printed them */
} Adaptation;

enum { SPELL_ATTRIBUTES = 2 };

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

static void list_attributes(DensitySpell *spell, Attribute attributes[SPELL_ATTRIBUTES])
{
    attributes[0] = (Attribute){"high_density_step", ATTRIBUTE_INTEGER, &spell->first_step, 1};
    attributes[1] = (Attribute){"high_density_peak", ATTRIBUTE_NUMBER, &spell->peak, 1};
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    Attribute attributes[SPELL_ATTRIBUTES];
    list_attributes(&((Adaptation *)self)->spell, attributes);
    return checkpoint_read_optional_attributes(&run->job->world, restart->path, attributes,
                                               SPELL_ATTRIBUTES);
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    Attribute attributes[SPELL_ATTRIBUTES];
    list_attributes(&((Adaptation *)self)->spell, attributes);
    g_array_append_vals(draft->attributes, attributes, SPELL_ATTRIBUTES);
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

/* Adds a check to the spell, and returns whether the density calls for a shorter time step: it has
 * outlasted any sound, or it creeps up to the warning. Sound arrives at its full height. */
static bool density_outgrows(DensitySpell *spell, const Plan *plan, int64_t step, double deviation)
{
    if (deviation <= HIGH_DENSITY) {
        *spell = (DensitySpell){0};
        return false;
    }
    const DensitySpell before = spell->peak > 0 ? *spell : (DensitySpell){.first_step = step};
    *spell = (DensitySpell){before.first_step, fmax(before.peak, deviation)};
    const int *cells = plan->domain.cells;
    const double crossings =
        ((double)step - (double)spell->first_step) * SOUND_SPEED / cells[longest_axis(cells)];
    const bool creeps =
        deviation > fmax(URGENT_DENSITY, before.peak) && before.peak < MAX_DENSITY_VARIATION;
    return crossings >= (creeps ? 1 : SOUND_CROSSINGS);
}

static void report_change(const Run *run, const char *change)
{
    log_line(run->log, "step %" PRId64 ", time %.6g: %s", run->simulation.step,
             plan_time(&run->job->plan, run->simulation.step), change);
}

static Error *adapt_time_step(Adaptation *adaptation, Run *run)
{
    const Plan *plan = &run->job->plan;
    FlowTotals totals;
    TRY(simulation_totals(&run->simulation, &totals));
    const double speed = totals.max_speed / plan->units.scale.velocity;
    g_autofree char *cause = NULL;
    if (speed > MAX_LATTICE_SPEED)
        cause = g_strdup_printf("the speed has reached %.3g, or %.2g cells a step",
                                totals.max_speed, speed);
    else if (density_outgrows(&adaptation->spell, plan, run->simulation.step,
                              totals.density_deviation))
        cause =
            g_strdup_printf("the density is off by up to %.2g%%", 100 * totals.density_deviation);
    else
        return NULL;
    TRY(run_halve_time_step(run));
    adaptation->spell = (DensitySpell){0};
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
