#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/simulation/flow_warnings.h"

#include <math.h>

/* The largest values in any row since time zero; NaN before the first. */
typedef struct {
    double mach, density_deviation;
} Extremes;

enum { EXTREMES = 2 };

static void list_attributes(Extremes *reached, Attribute attributes[EXTREMES])
{
    attributes[0] = (Attribute){"mach_reached", ATTRIBUTE_NUMBER, &reached->mach, 1};
    attributes[1] =
        (Attribute){"density_deviation_reached", ATTRIBUTE_NUMBER, &reached->density_deviation, 1};
}

static Error *create(void *self, G_GNUC_UNUSED Run *run)
{
    *(Extremes *)self = (Extremes){NAN, NAN};
    return NULL;
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    Attribute attributes[EXTREMES];
    list_attributes(self, attributes);
    return checkpoint_read_optional_attributes(&run->job->world, restart->path, attributes,
                                               EXTREMES);
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    Attribute attributes[EXTREMES];
    list_attributes(self, attributes);
    g_array_append_vals(draft->attributes, attributes, EXTREMES);
}

static Recurrence rows(const Run *run)
{
    return run_recurrence(run, &run->job->source.options.monitor);
}

static int64_t next_step(G_GNUC_UNUSED const void *self, const Run *run)
{
    return recurrence_next(rows(run), run->simulation.step);
}

/* The first and the last step always get a row. */
static Error *add_row(void *self, Run *run)
{
    Extremes *reached = self;
    const int64_t step = run->simulation.step, last = run->results.last.row;
    if (last >= step || !(last < 0 || run_ending(run) || recurrence_due(rows(run), step)))
        return NULL;
    FlowTotals totals;
    TRY(simulation_totals(&run->simulation, &totals));
    reached->mach =
        fmax(reached->mach, totals.max_speed / run->job->plan.units.scale.velocity / SOUND_SPEED);
    reached->density_deviation = fmax(reached->density_deviation, totals.density_deviation);
    warnings_on_totals(&run->warnings, &run->job->plan, step, &totals, run->log);
    return results_add_row(&run->results, &run->simulation, &totals, run->log);
}

static Error *summarise(void *self, G_GNUC_UNUSED Run *run, G_GNUC_UNUSED bool sound,
                        cJSON *summary)
{
    const Extremes *reached = self;
    json_add_number(summary, "mach_reached", reached->mach);
    json_add_number(summary, "density_deviation_reached", reached->density_deviation);
    return NULL;
}

const ObserverType MONITOR_OBSERVER = {.state_bytes = sizeof(Extremes),
                                       .create = create,
                                       .load = load,
                                       .next_step = next_step,
                                       .run = add_row,
                                       .save = save,
                                       .summarise = summarise};
