#include "observer.h"
#include "results.h"

#include "lbm3d/run/run.h"

#include <math.h>
#include <string.h>

enum { MEASUREMENT_ATTRIBUTES = 10 };

/* About what the search for connected pores takes on the host for a fluid cell, beside a byte for
 * any. */
enum { SPAN_BYTES = 4 };

static void list_attributes(Measurement *measured, Attribute attributes[MEASUREMENT_ATTRIBUTES])
{
    const Attribute all[MEASUREMENT_ATTRIBUTES] = {
        {"permeability_axis", ATTRIBUTE_INTEGER, &measured->axis, 1},
        {"permeability_looks", ATTRIBUTE_INTEGER, &measured->convergence.samples, 1},
        {"permeability_history", ATTRIBUTE_NUMBER, measured->convergence.history,
         CONVERGENCE_HISTORY},
        {"permeability_first_step", ATTRIBUTE_INTEGER, measured->first_step, 3},
        {"permeability_last_step", ATTRIBUTE_INTEGER, measured->last_step, 3},
        {"permeability_acceleration", ATTRIBUTE_NUMBER, measured->acceleration, 3},
        {"permeability", ATTRIBUTE_NUMBER, measured->permeability, 3},
        {"permeability_drift", ATTRIBUTE_NUMBER, measured->drift, 3},
        {"permeability_imbalance", ATTRIBUTE_NUMBER, measured->imbalance, 3},
        {"permeability_reynolds", ATTRIBUTE_NUMBER, measured->reynolds, 3},
    };
    memcpy(attributes, all, sizeof all);
}

static void declare(const Job *job, Needs *needs)
{
    needs->device_bytes += permeameter_bytes(&job->plan);
    const Layout *layout = &job->plan.lattice.layout;
    const double cells = box_volume(&layout->patch);
    needs->host_bytes += cells + SPAN_BYTES * (layout->list ? layout->list->fluid_cells : cells);
}

static Attribute across_axes(Measurement *measured)
{
    return (Attribute){"permeability_across", ATTRIBUTE_NUMBER, measured->across, 9};
}

static Error *create(void *self, Run *run)
{
    *(Permeameter *)self =
        (Permeameter){&run->job->plan, &run->simulation, .measurement = {.axis = -1}};
    return NULL;
}

static Error *start(void *self, G_GNUC_UNUSED Run *run)
{
    return permeameter_start(self);
}

/* The next sample must lie ahead, or the run would never come to it. */
static bool is_in_range(const Measurement *measured, int64_t step)
{
    bool sound = measured->axis >= -1 && measured->axis <= 2 &&
                 measured->convergence.samples >= 0 &&
                 measured->convergence.samples <= CONVERGENCE_MAX_SAMPLES;
    for (int axis = 0; axis < 3; axis++)
        sound &= MIN(measured->first_step[axis], measured->last_step[axis]) >= -1 &&
                 MAX(measured->first_step[axis], measured->last_step[axis]) <= step;
    return sound && (measured->axis < 0 || measured->first_step[measured->axis] +
                                                   convergence_next_sample(&measured->convergence) >
                                               step);
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    Measurement measured = {0};
    Attribute attributes[MEASUREMENT_ATTRIBUTES];
    list_attributes(&measured, attributes);
    TRY(checkpoint_read_attributes(&run->job->world, restart->path, attributes,
                                   MEASUREMENT_ATTRIBUTES));
    for (int k = 0; k < 9; k++)
        measured.across[k / 3][k % 3] = NAN;
    const Attribute across = across_axes(&measured);
    TRY(checkpoint_read_optional_attributes(&run->job->world, restart->path, &across, 1));
    if (!is_in_range(&measured, restart->header.step))
        return checkpoint_damage(restart->path, "its measurement is out of range");
    return permeameter_resume(self, &measured, restart->header.precision);
}

static void save(void *self, const Run *run, CheckpointDraft *draft)
{
    Attribute attributes[MEASUREMENT_ATTRIBUTES];
    list_attributes(&((Permeameter *)self)->measurement, attributes);
    g_array_append_vals(draft->attributes, attributes, MEASUREMENT_ATTRIBUTES);
    const Attribute across = across_axes(&((Permeameter *)self)->measurement);
    g_array_append_val(draft->attributes, across);
    draft->header.permeability_sides = run->job->plan.options->permeability.sides;
}

static int64_t next_step(const void *self, G_GNUC_UNUSED const Run *run)
{
    return permeameter_next_step(self);
}

static Error *sample(void *self, G_GNUC_UNUSED Run *run)
{
    return permeameter_sample(self);
}

static const char *ending(const void *self, G_GNUC_UNUSED const Run *run)
{
    return permeameter_flow_ended(self) ? "finished" : NULL;
}

static Error *summarise(void *self, G_GNUC_UNUSED Run *run, G_GNUC_UNUSED bool sound,
                        cJSON *summary)
{
    permeability_summarise(self, summary);
    return NULL;
}

static void report(const void *self, const Run *run, G_GNUC_UNUSED const Error *outcome)
{
    permeability_print(self, run->log);
}

const ObserverType PERMEAMETER_OBSERVER = {.state_bytes = sizeof(Permeameter),
                                           .changes_flow = true,
                                           .declare = declare,
                                           .create = create,
                                           .start = start,
                                           .load = load,
                                           .next_step = next_step,
                                           .run = sample,
                                           .ending = ending,
                                           .save = save,
                                           .summarise = summarise,
                                           .report = report};
