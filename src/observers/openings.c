/* The openings' part in a start and in a checkpoint. */
#include "lbm3d/diagnostics/passages.h"
#include "lbm3d/lbm/rescale.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/simulation/adaptation.h"

#include <math.h>

static bool applies(const Job *job)
{
    return openings_are_open(&job->plan.openings);
}

/* The pressure step fixes the pressure only up to a constant. That is set so that the fluid before
 * the outlets has their pressure, since a difference would make sound. */
static Error *start(G_GNUC_UNUSED void *self, Run *run)
{
    Simulation *simulation = &run->simulation;
    const Plan *plan = simulation->plan;
    if (!plan_floats(plan))
        return NULL;
    g_autofree OpeningState *states = g_new0(OpeningState, plan->openings.count);
    double level = 0;
    TRY(passages_read_network(simulation, states, &level));
    double excess = 0, area = 0;
    for (int i = 0; i < plan->openings.count; i++)
        if (plan->openings.all[i].kind == OPENING_OUTLET) {
            excess += plan->openings.all[i].area * (states[i].inner_pressure - level);
            area += plan->openings.all[i].area;
        }
    lattice_shift_density(&simulation->blocks->lattice,
                          -excess / area / plan->units.scale.pressure);
    simulation_mark_changed(simulation);
    return simulation_fit_ranges(simulation);
}

enum { STORED_CAPACITOR, STORED_INFLOW, STORED_VALUES };

static CheckpointTable table_of(const Plan *plan)
{
    const int rows = plan->openings.count * STORED_VALUES;
    return (CheckpointTable){{"openings", 1, PRECISION_FP64, .cells = {rows, 1, 1}},
                             g_new0(double, rows)};
}

/* A device that fails here fails again when the checkpoint reads its cells. An opening without a
 * capacitor stores NaN, so that one which it gains in a restart starts in balance. */
static void save(G_GNUC_UNUSED void *self, const Run *run, CheckpointDraft *draft)
{
    const Openings *openings = &run->job->plan.openings;
    g_autofree OpeningState *states = g_new0(OpeningState, openings->count);
    error_free(opening_set_read(&run->simulation.blocks->boundary.openings, states, &(double){0}));
    const CheckpointTable table = table_of(&run->job->plan);
    double *values = table.values;
    for (int i = 0; i < openings->count; i++, values += STORED_VALUES) {
        values[STORED_CAPACITOR] =
            opening_has_capacitor(&openings->all[i]) ? states[i].capacitor : NAN;
        values[STORED_INFLOW] = states[i].last_inflow;
    }
    g_array_append_val(draft->tables, table);
}

static Error *load(G_GNUC_UNUSED void *self, Run *run, const Restart *restart)
{
    const Openings *openings = &run->job->plan.openings;
    const CheckpointTable table = table_of(&run->job->plan);
    g_autofree double *values = table.values;
    bool found = false;
    TRY(checkpoint_read_table(&run->job->world, restart->path, &table, &found));
    if (!found)
        return error_in_setting(
            "openings", "are not those of %s; a restart needs the same openings in the same order",
            restart->path);
    world_share(&run->job->world, values, (size_t)table.array.cells[0] * sizeof *values);
    g_autofree OpeningState *states = g_new0(OpeningState, openings->count);
    const double *row = values;
    for (int i = 0; i < openings->count; i++, row += STORED_VALUES) {
        states[i].capacitor =
            isfinite(row[STORED_CAPACITOR]) ? row[STORED_CAPACITOR] : openings->all[i].capacitor;
        states[i].last_inflow = row[STORED_INFLOW];
    }
    return world_agree(&run->job->world,
                       opening_set_write(&run->simulation.blocks->boundary.openings, states));
}

const ObserverType OPENINGS_OBSERVER = {
    .applies = applies, .start = start, .load = load, .save = save};
