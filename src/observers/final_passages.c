/* The summary's openings and sections. */
#include "scalar_summary.h"

#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/sections.h"

#include <math.h>

static bool applies(const Job *job)
{
    return job->plan.openings.count + job->plan.options->sections.count > 0;
}

/* In cells. */
typedef struct {
    double area, center[3], normal[3];
} CrossSection;

static void describe(const Domain *domain, const CrossSection *place, const PassageReading *reading,
                     cJSON *json)
{
    double center[3];
    domain_place_point(domain, place->center, center);
    json_add_number(json, "flow_rate", reading ? reading->flow_rate : NAN);
    json_add_number(json, "mean_pressure", reading ? reading->mean_pressure : NAN);
    json_add_number(json, "area", place->area * domain->spacing * domain->spacing);
    json_add_vector(json, "center", center, 1);
    json_add_vector(json, "normal", place->normal, 1);
}

static Error *describe_openings(Run *run, bool sound, cJSON *json)
{
    const Plan *plan = &run->job->plan;
    g_autofree PassageReading *readings = g_new0(PassageReading, plan->openings.count);
    if (sound)
        TRY(passages_read_openings(&run->simulation, readings));
    for (int i = 0; i < plan->openings.count; i++) {
        const Opening *opening = &plan->openings.all[i];
        const double *center = opening->cap.center, *normal = opening->cap.normal;
        const CrossSection place = {opening->cap.area,
                                    {center[0], center[1], center[2]},
                                    {normal[0], normal[1], normal[2]}};
        describe(&plan->domain, &place, sound ? &readings[i] : NULL,
                 cJSON_AddObjectToObject(json, opening->options->name));
    }
    return NULL;
}

static Error *describe_sections(Run *run, bool sound, cJSON *json)
{
    const Plan *plan = &run->job->plan;
    for (int i = 0; i < plan->options->sections.count; i++) {
        const SectionOptions *section = &plan->options->sections.sections[i];
        const GArray *cells = plan->sections->pdata[i];
        CrossSection place = {0};
        section_normal(section, place.normal);
        for (guint k = 0; k < cells->len; k++) {
            const SectionCell *one = &g_array_index(cells, SectionCell, k);
            const double area = one->area * (1 + one->overhang);
            place.area += area;
            for (int axis = 0; axis < 3 && place.area > 0; axis++)
                place.center[axis] += (one->cell.at[axis] - place.center[axis]) * area / place.area;
        }
        PassageReading reading;
        if (sound)
            TRY(passages_read_section(plan, i, &run->results.histories.sections[i], &reading));
        cJSON *own = cJSON_AddObjectToObject(json, section->name);
        describe(&plan->domain, &place, sound ? &reading : NULL, own);
        if (sound)
            scalar_summary_describe_means(plan->options, reading.scalars, own);
    }
    return NULL;
}

static Error *summarise(G_GNUC_UNUSED void *self, Run *run, bool sound, cJSON *summary)
{
    if (run->job->plan.openings.count)
        TRY(describe_openings(run, sound, cJSON_AddObjectToObject(summary, "openings")));
    if (run->job->plan.sections)
        TRY(describe_sections(run, sound, cJSON_AddObjectToObject(summary, "sections")));
    return NULL;
}

const ObserverType FINAL_PASSAGES_OBSERVER = {.applies = applies, .summarise = summarise};
