#include "lbm3d/diagnostics/quantities.h"
#include "lbm3d/diagnostics/surface_integrals.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/time_scales.h"

#include <math.h>

typedef struct {
    const Plan *plan;
    NamedField *means;
    Load *loads;       /* the mean for each body, in the user's units */
    int64_t last_tick; /* that was sampled; negative if none was */
} Averages;

static bool applies(const Job *job)
{
    return job->plan.options->averages.given;
}

static void declare(const Job *job, Needs *needs)
{
    static const Scaling scalings[MEAN_COMPONENTS] = {
        SCALES_AS_PRESSURE, SCALES_AS_VELOCITY, SCALES_AS_VELOCITY, SCALES_AS_VELOCITY,
        SCALES_AS_PRESSURE, SCALES_AS_PRESSURE, SCALES_AS_PRESSURE, SCALES_AS_PRESSURE,
        SCALES_AS_PRESSURE, SCALES_AS_PRESSURE};
    field_declare(&needs->fields,
                  &(FieldSpec){MEANS_FIELD, job->plan.lattice.layout.whole, MEAN_COMPONENTS,
                               PRECISION_FP64, .checkpointed = true, scalings});
}

static Error *create(void *self, Run *run)
{
    const Plan *plan = &run->job->plan;
    *(Averages *)self =
        (Averages){plan, field_set_find(&run->simulation.lattice.fields, MEANS_FIELD),
                   g_new0(Load, plan->solids.scene.count), -1};
    return NULL;
}

static void destroy(void *self)
{
    g_free(((Averages *)self)->loads);
}

/* A checkpoint has this attribute if it has samples and bodies. */
static Attribute mean_loads(const Averages *averages)
{
    return (Attribute){"mean_loads", ATTRIBUTE_NUMBER, averages->loads,
                       LOAD_COMPONENTS * averages->plan->solids.scene.count};
}

/* Turns the mean torques about `centre` into those about reference.point. */
static void move_torque_centre(Averages *averages, const double centre[3])
{
    const double *point = averages->plan->options->reference.point;
    for (int body = 0; body < averages->plan->solids.scene.count; body++)
        for (int axis = 0; axis < 3; axis++) {
            double *load = averages->loads[body].of;
            const int a = (axis + 1) % 3, b = (axis + 2) % 3;
            load[LOAD_TORQUE + axis] += (centre[a] - point[a]) * load[LOAD_FORCE + b] -
                                        (centre[b] - point[b]) * load[LOAD_FORCE + a];
        }
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    Averages *averages = self;
    const Attribute loads = mean_loads(averages);
    if (!checkpoint_averages_apply(&restart->header, averages->plan))
        return NULL;
    averages->means->samples = restart->header.average_samples;
    averages->last_tick = restart->header.average_last_tick;
    if (loads.count)
        TRY(checkpoint_read_attributes(&run->job->world, restart->path, &loads, 1));
    move_torque_centre(averages, restart->header.torque_centre);
    return NULL;
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    const Averages *averages = self;
    const Attribute loads = mean_loads(averages);
    if (averages->means->samples == 0)
        return;
    draft->header.average_first_tick = averages_first_tick(averages->plan);
    draft->header.average_last_tick = averages->last_tick;
    draft->header.average_samples = averages->means->samples;
    if (loads.count)
        g_array_append_val(draft->attributes, loads);
}

/* The samples have equal weights, so they stay equally far apart in time when the time step is
 * halved. */
static int64_t next_after(const Plan *plan, int64_t step)
{
    const int64_t first = averages_first_step(plan);
    const int64_t every = plan->options->averages.every_steps << plan->halvings.count;
    return step < first ? first : step + every - (step - first) % every;
}

static int64_t next_step(const void *self, const Run *run)
{
    return next_after(((const Averages *)self)->plan, run->simulation.step);
}

static Error *sample(void *self, Run *run)
{
    Averages *averages = self;
    const Lattice *lattice = &run->simulation.lattice;
    const int64_t step = run->simulation.step, tick = plan_tick(averages->plan, step);
    const int bodies = averages->plan->solids.scene.count;
    if (averages->last_tick == tick || next_after(averages->plan, step - 1) != step)
        return NULL;
    averages->last_tick = tick;
    averages->means->samples++;
    const AverageArgs args = {fluid_view(lattice), averages->means->field.view,
                              (double)averages->means->samples};
    lattice->kernels->diagnostics.average(args.means.cells, &args, NULL);
    g_autofree Load *loads = g_new0(Load, bodies);
    TRY(integrate_body_loads(&run->simulation, loads));
    for (int body = 0; body < bodies; body++)
        for (int k = 0; k < LOAD_COMPONENTS; k++)
            averages->loads[body].of[k] +=
                (loads[body].of[k] - averages->loads[body].of[k]) / args.samples;
    return NULL;
}

static Error *time_step_halved(void *self, G_GNUC_UNUSED Run *run)
{
    ((Averages *)self)->last_tick *= 2;
    return NULL;
}

static Error *summarise(void *self, G_GNUC_UNUSED Run *run, bool sound, cJSON *summary)
{
    const Averages *averages = self;
    const double scale = sound && averages->means->samples ? 1 : NAN;
    const cJSON *bodies = cJSON_GetObjectItem(summary, "bodies");
    const Load *mean = averages->loads;
    json_add_number(summary, "average_samples", sound ? (double)averages->means->samples : NAN);
    for (cJSON *body = bodies ? bodies->child : NULL; body; body = body->next, mean++) {
        json_add_vector(body, "mean_force", mean->of + LOAD_FORCE, scale);
        json_add_vector(body, "mean_torque", mean->of + LOAD_TORQUE, scale);
        json_add_vector(body, "mean_coefficients", mean->of + LOAD_FORCE,
                        scale * plan_coefficient_scale(averages->plan));
    }
    return NULL;
}

const ObserverType AVERAGES_OBSERVER = {.state_bytes = sizeof(Averages),
                                        .applies = applies,
                                        .declare = declare,
                                        .create = create,
                                        .load = load,
                                        .destroy = destroy,
                                        .next_step = next_step,
                                        .run = sample,
                                        .time_step_halved = time_step_halved,
                                        .save = save,
                                        .summarise = summarise};
