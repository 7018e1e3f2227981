#include "scalar_summary.h"

#include "lbm3d/setup/scalars.h"

enum { MAX_PRINTED_SURFACES = 20 };

/* The heat per time that all surfaces and powers supply, and that they remove. */
typedef struct {
    double supplied, removed;
} HeatBalance;

static HeatBalance balance_of(const FlowOptions *options, const SurfaceFlow *surfaces)
{
    HeatBalance balance = {0, 0};
    for (int surface = 0; surface < surfaces_count(options); surface++)
        *(surfaces[surface].heating > 0 ? &balance.supplied : &balance.removed) +=
            fabs(surfaces[surface].heating);
    return balance;
}

static double imbalance_of(HeatBalance balance)
{
    const double larger = fmax(balance.supplied, balance.removed);
    return larger > 0 ? (balance.supplied - balance.removed) / larger : 0;
}

/* `surface` gives the flows, and may be NULL. */
static void describe(const FlowOptions *options, const SurfaceFlow *surface, const double *means,
                     cJSON *json)
{
    if (options->heat.given && surface)
        json_add_number(json, "heat_flow", surface->flows[0]);
    if (options->heat.given)
        json_add_number(json, "mean_temperature", means[0]);
    cJSON *passive = options->scalars.count ? cJSON_AddObjectToObject(json, "scalars") : NULL;
    for (int scalar = options->heat.given; scalar < scalars_count(options); scalar++) {
        cJSON *one = cJSON_AddObjectToObject(passive, scalar_name(options, scalar));
        if (surface)
            json_add_number(one, "flow", surface->flows[scalar]);
        json_add_number(one, "mean", means[scalar]);
    }
}

void scalar_summary_describe_means(const FlowOptions *options, const double *means, cJSON *json)
{
    describe(options, NULL, means, json);
}

/* The summary lists the openings and the bodies in the order of the case. */
static void describe_surfaces(const FlowOptions *options, const SurfaceFlow *surfaces,
                              cJSON *summary)
{
    cJSON *json = NULL;
    for (int surface = 0; surface < surfaces_count(options); surface++) {
        const SurfaceFlow flow = surfaces[surface];
        if (surface < FACES)
            json = cJSON_GetObjectItem(cJSON_GetObjectItem(summary, "faces"),
                                       surface_name(options, surface));
        else if (surface == surface_of_geometry(options, 0))
            json = cJSON_GetObjectItem(summary, "bodies")->child;
        else if (surface == surface_of_opening(0))
            json = cJSON_GetObjectItem(summary, "openings")->child;
        else
            json = json ? json->next : NULL;
        if (!json)
            continue;
        describe(options, &flow, flow.means, json);
        if (options->heat.given)
            json_add_number(json, "max_temperature", flow.max_temperature);
    }
}

void scalar_summary_add(const FlowOptions *options, const ScalarSpread *spreads,
                        const SurfaceFlow *surfaces, cJSON *summary)
{
    describe_surfaces(options, surfaces, summary);
    cJSON *all = cJSON_AddObjectToObject(summary, "scalars");
    for (int scalar = 0; scalar < scalars_count(options); scalar++) {
        cJSON *json = cJSON_AddObjectToObject(all, scalar_name(options, scalar));
        json_add_number(json, "mean", spreads[scalar].mean);
        json_add_number(json, "deviation", spreads[scalar].deviation);
        json_add_number(json, "min", spreads[scalar].lowest);
        json_add_number(json, "max", spreads[scalar].highest);
    }
    if (!options->heat.given)
        return;
    const HeatBalance balance = balance_of(options, surfaces);
    cJSON *heat = cJSON_AddObjectToObject(summary, "heat");
    json_add_number(heat, "reference", options->heat.reference);
    json_add_number(heat, "supplied", balance.supplied);
    json_add_number(heat, "removed", balance.removed);
    json_add_number(heat, "imbalance", imbalance_of(balance));
}

void scalar_summary_print_balance(const FlowOptions *options, const SurfaceFlow *surfaces, Log *log)
{
    int count = 0;
    log_line(log, "  %-16s %14s %18s %18s", "heat", "into the fluid", "mean temperature",
             "max temperature");
    for (int surface = 0; surface < surfaces_count(options); surface++) {
        const SurfaceFlow *flow = &surfaces[surface];
        const bool matters =
            flow->flows[0] != 0 || flow->heating != 0 || surface_is_open(options, surface);
        if (matters && ++count <= MAX_PRINTED_SURFACES)
            log_line(log, "  %-16s %14.5g %18.6g %18.6g", surface_name(options, surface),
                     flow->flows[0], flow->means[0], flow->max_temperature);
    }
    if (count > MAX_PRINTED_SURFACES)
        log_line(log, "  and %d more, in summary.json", count - MAX_PRINTED_SURFACES);
    const HeatBalance balance = balance_of(options, surfaces);
    log_line(log, "  %.5g is supplied and %.5g removed; the difference, %.2f%%, %s",
             balance.supplied, balance.removed, 100 * fabs(imbalance_of(balance)),
             balance.supplied < balance.removed ? "comes from cooling" : "is being stored");
}
