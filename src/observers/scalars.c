#include "heat_warnings.h"
#include "scalar_summary.h"

#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/boussinesq.h"
#include "lbm3d/setup/scalars.h"
#include "lbm3d/simulation/carried_scalars.h"

typedef struct {
    double reference;      /* the temperature that the stored ones are counted from */
    SurfaceFlow *surfaces; /* at the end of a sound run; otherwise NULL */
    bool warned_of_range;
} Scalars;

static bool applies(const Job *job)
{
    return scalars_count(job->plan.options) > 0;
}

/* The host keeps the borders, and has their drafts while it finds them. */
static void declare(const Job *job, Needs *needs)
{
    for (int i = 0; i < job->plan.block_count; i++)
        needs->host_bytes += 2 * scalar_transport_bytes(&job->plan, job->plan.blocks[i]);
}

static Error *create(void *self, Run *run)
{
    const Plan *plan = &run->job->plan;
    *(Scalars *)self = (Scalars){plan->options->heat.reference, NULL,
                                 heat_range_is_wide(plan->options, plan->heat.all)};
    heat_warn_of_thin_bodies(&run->simulation, run->log);
    return NULL;
}

static void destroy(void *self)
{
    g_free(((Scalars *)self)->surfaces);
}

static Error *start(G_GNUC_UNUSED void *self, Run *run)
{
    carried_scalars_start(&run->job->plan, run->simulation.blocks);
    return NULL;
}

static Attribute reference_of(Scalars *scalars)
{
    return (Attribute){"reference_temperature", ATTRIBUTE_NUMBER, &scalars->reference, 1};
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    const Attribute reference = reference_of(self);
    return checkpoint_read_optional_attributes(&run->job->world, restart->path, &reference,
                                               run->job->plan.options->heat.given);
}

static Error *loaded(void *self, Run *run)
{
    Scalars *scalars = self;
    const Plan *plan = &run->job->plan;
    const double kept = scalars->reference;
    scalars->reference = plan->options->heat.reference;
    if (!isfinite(kept))
        return checkpoint_damage(run->job->restart.path, "its reference temperature is not finite");
    return carried_scalars_resume(plan, run->simulation.blocks, kept);
}

static void save(void *self, const Run *run, CheckpointDraft *draft)
{
    const Attribute reference = reference_of(self);
    g_array_append_vals(draft->attributes, &reference, run->job->plan.options->heat.given);
}

static void warn_of_range(Scalars *scalars, Run *run, const ScalarSpread *temperature)
{
    const Span reached = {temperature->lowest, temperature->highest};
    if (scalars->warned_of_range || !heat_range_is_wide(run->job->plan.options, reached))
        return;
    scalars->warned_of_range = true;
    heat_warn_of_range(run->job->plan.options, reached, run->log);
}

/* Hastened conductors pass through temperatures that the real ones never have. */
static Error *watch(void *self, Run *run)
{
    if (!run->job->plan.hastens_conductors)
        warn_of_range(self, run, &run->results.histories.temperature);
    return NULL;
}

static Error *summarise(void *self, Run *run, bool sound, cJSON *summary)
{
    Scalars *scalars = self;
    const FlowOptions *options = run->job->plan.options;
    ScalarSpread spreads[MAX_SCALARS] = {0};
    if (!sound)
        return NULL;
    g_autofree SurfaceFlow *surfaces = g_new0(SurfaceFlow, surfaces_count(options));
    for (int scalar = 0; scalar < scalars_count(options); scalar++)
        TRY(scalar_spread(&run->simulation, scalar, &spreads[scalar]));
    TRY(scalar_flows_measure(&run->simulation, surfaces));
    warn_of_range(scalars, run, spreads);
    scalar_summary_add(options, spreads, surfaces, summary);
    scalars->surfaces = g_steal_pointer(&surfaces);
    return NULL;
}

static void report(const void *self, const Run *run, const Error *outcome)
{
    const Scalars *scalars = self;
    if (!outcome && scalars->surfaces && run->job->plan.options->heat.given)
        scalar_summary_print_balance(run->job->plan.options, scalars->surfaces, run->log);
}

const ObserverType SCALARS_OBSERVER = {.state_bytes = sizeof(Scalars),
                                       .applies = applies,
                                       .declare = declare,
                                       .create = create,
                                       .start = start,
                                       .load = load,
                                       .loaded = loaded,
                                       .destroy = destroy,
                                       .run = watch,
                                       .save = save,
                                       .summarise = summarise,
                                       .report = report};
