#include "lbm3d/diagnostics/scalar_flows.h"
#include "lbm3d/setup/heat_survey.h"
#include "lbm3d/setup/scalars.h"
#include "lbm3d/simulation/advance.h"
#include "lbm3d/transport/scalar_step.h"

/* One block's readings, and the user's units of its amounts a step and its areas. */
typedef struct {
    const Borders *borders;
    LinkReading *links;
    double *temperatures;
    double rate, area, volume;
} BlockReadings;

static void block_readings_clear(BlockReadings *readings)
{
    g_free(readings->links);
    g_free(readings->temperatures);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockReadings, block_readings_clear)

static Error *read_block(Simulation *simulation, int index, BlockReadings *readings)
{
    Block *block = &simulation->blocks[index];
    const Borders *borders = &block->scalars.borders;
    const double volume =
        pow(simulation->plan->domain.spacing, 3) * nesting_volume_share(plan_nesting(block->plan));
    *readings = (BlockReadings){borders,
                                g_new0(LinkReading, borders->links->len + 1),
                                g_new0(double, borders->solids->len + 1),
                                volume / block->plan->units.time_step,
                                volume / block->plan->domain.spacing,
                                volume};
    TRY(simulation_fill_ghosts(simulation));
    return world_agree(
        plan_world(simulation->plan),
        scalar_step_measure(&block->scalars, readings->links, readings->temperatures));
}

/* A weight, and each scalar's sum with it. */
typedef struct {
    double weight, of[MAX_SCALARS];
} WeightedSum;

/* It holds doubles alone, so that the ranks can sum it. */
typedef struct {
    double amounts[MAX_SCALARS], heating;
    WeightedSum by_area, by_flow, by_volume;
} SurfaceSums;

static void weigh(WeightedSum *sum, double weight, const double *values, int count)
{
    sum->weight += weight;
    for (int scalar = 0; scalar < count; scalar++)
        sum->of[scalar] += weight * values[scalar];
}

/* The stored temperature above which a stream's heat counts. From any other than the entering one,
 * a stream would bring and take far more than the walls give it, and hide their imbalance. */
static double stream_base(const Plan *plan)
{
    const Span entering = plan->heat.entering;
    return plan->options->heat.given && entering.lowest <= entering.highest
               ? entering.lowest / 2 + entering.highest / 2 - plan->options->heat.reference
               : 0;
}

static void add_links(const Plan *plan, const BlockReadings *block, SurfaceSums *sums,
                      double *hottest)
{
    const int count = scalars_count(plan->options);
    const double base = stream_base(plan);
    for (guint i = 0; i < block->borders->places->len; i++) {
        const LinkPlace *place = &g_array_index(block->borders->places, LinkPlace, i);
        const LinkReading *reading = &block->links[i];
        if (place->surface < 0)
            continue;
        SurfaceSums *sum = &sums[place->surface];
        const double rate = place->is_internal && !place->is_wetted ? -block->rate : block->rate;
        const double first = reading->amounts[0] - base * reading->mass;
        for (int scalar = 0; scalar < count; scalar++)
            sum->amounts[scalar] += rate * (scalar ? reading->amounts[scalar] : first);
        sum->heating += place->is_internal ? 0 : rate * first;
        if (g_array_index(block->borders->links, ScalarLink, i).kind == LINK_INTERFACE)
            continue;
        weigh(&sum->by_area, block->area * place->area, reading->values, count);
        weigh(&sum->by_flow, block->rate * fabs(reading->mass), reading->values, count);
        hottest[place->surface] = fmax(hottest[place->surface], reading->values[0]);
    }
}

static void add_solids(const FlowOptions *options, const BlockReadings *block, SurfaceSums *sums,
                       double *hottest)
{
    for (guint i = 0; i < block->borders->solids->len; i++) {
        const int surface =
            surface_of_geometry(options, g_array_index(block->borders->bodies, int, i));
        weigh(&sums[surface].by_volume,
              block->volume * g_array_index(block->borders->volumes, float, i),
              &block->temperatures[i], 1);
        hottest[surface] = fmax(hottest[surface], block->temperatures[i]);
    }
}

static SurfaceFlow conclude(const FlowOptions *options, int surface, const SurfaceSums *sums,
                            double hottest)
{
    const BodyOptions *body = surface_body(options, surface);
    SurfaceFlow flow = {.max_temperature = isinf(hottest) ? NAN : hottest + options->heat.reference,
                        sums->heating * heat_fluid_capacity(options) +
                            (body ? body->conductor.power : 0)};
    for (int scalar = 0; scalar < scalars_count(options); scalar++) {
        const bool is_heat = !scalar_passive(options, scalar);
        const WeightedSum *sum = is_heat && sums->by_volume.weight > 0 ? &sums->by_volume
                                 : sums->by_flow.weight > 0            ? &sums->by_flow
                                                                       : &sums->by_area;
        flow.flows[scalar] = sums->amounts[scalar] * (is_heat ? heat_fluid_capacity(options) : 1);
        flow.means[scalar] =
            sum->weight > 0 ? scalar_offset(options, scalar) + sum->of[scalar] / sum->weight : NAN;
    }
    return flow;
}

Error *scalar_flows_measure(Simulation *simulation, SurfaceFlow *surfaces)
{
    const Plan *plan = simulation->plan;
    const int count = surfaces_count(plan->options);
    g_autofree SurfaceSums *sums = g_new0(SurfaceSums, count);
    g_autofree double *hottest = g_new0(double, count);
    for (int surface = 0; surface < count; surface++)
        hottest[surface] = -INFINITY;
    for (int i = 0; i < plan->block_count; i++) {
        g_auto(BlockReadings) block = {0};
        TRY(read_block(simulation, i, &block));
        add_links(plan, &block, sums, hottest);
        add_solids(plan->options, &block, sums, hottest);
    }
    world_sum(plan_world(plan), (double *)sums, count * (int)(sizeof *sums / sizeof(double)));
    world_max(plan_world(plan), hottest, count);
    for (int surface = 0; surface < count; surface++)
        surfaces[surface] = conclude(plan->options, surface, &sums[surface], hottest[surface]);
    return NULL;
}

/* One link's part of an element, on its way to the root. */
typedef struct {
    int rank, level, cell[3], body;
    double of[WALL_HEAT_COMPONENTS];
} WallHeat;

static void list_walls(const Plan *plan, const BlockReadings *block, GArray *parcels)
{
    const FlowOptions *options = plan->options;
    for (guint i = 0; i < block->borders->places->len; i++) {
        const LinkPlace *place = &g_array_index(block->borders->places, LinkPlace, i);
        const int body = place->surface - surface_of_geometry(options, 0);
        if (body < 0 || !place->is_wetted ||
            g_array_index(block->borders->links, ScalarLink, i).kind == LINK_INTERFACE)
            continue;
        WallHeat parcel = {
            0, plan_nesting(plan)->level, .body = body,
            .of = {place->area,
                   block->links[i].amounts[0] * heat_fluid_capacity(options) * block->rate /
                       block->area,
                   place->area * (block->links[i].values[0] + options->heat.reference)}};
        for (int axis = 0; axis < 3; axis++)
            parcel.cell[axis] = plan_nesting(plan)->first[axis] + place->cell[axis];
        g_array_append_val(parcels, parcel);
    }
}

/* A cell's links come from one rank and in one order, so the sums do not depend on the split. */
Error *scalar_flows_at_walls(const Tractions *tractions, double **values)
{
    Simulation *simulation = tractions->simulation;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(WallHeat));
    for (int i = 0; i < simulation->plan->block_count; i++) {
        g_auto(BlockReadings) block = {0};
        TRY(read_block(simulation, i, &block));
        list_walls(simulation->plan->blocks[i], &block, parcels);
    }
    g_autoptr(GArray) arrived = world_deliver(plan_world(simulation->plan), parcels);
    *values = g_new0(double, (tractions->elements->len + 1) * (size_t)WALL_HEAT_COMPONENTS);
    for (guint i = 0; i < arrived->len; i++) {
        const WallHeat *parcel = &g_array_index(arrived, WallHeat, i);
        const int element = tractions_find_element(tractions, parcel->level, parcel->cell);
        if (element < 0 ||
            g_array_index(tractions->elements, PlacedElement, element).body != parcel->body)
            continue;
        for (int k = 0; k < WALL_HEAT_COMPONENTS; k++)
            (*values)[(ptrdiff_t)element * WALL_HEAT_COMPONENTS + k] += parcel->of[k];
    }
    return NULL;
}
