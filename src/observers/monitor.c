#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/simulation/flow_warnings.h"

static Recurrence rows(const Run *run)
{
    return recurrence_from(&run->job->source.options.monitor, run->job->plan.units.time_step);
}

static int64_t next_step(G_GNUC_UNUSED const void *self, const Run *run)
{
    return recurrence_next(rows(run), run->simulation.step);
}

/* The first and the last step always get a row. */
static Error *add_row(G_GNUC_UNUSED void *self, Run *run)
{
    const int64_t step = run->simulation.step, last = run->results.last.row;
    if (last >= step || !(last < 0 || run_ending(run) || recurrence_due(rows(run), step)))
        return NULL;
    FlowTotals totals;
    TRY(simulation_totals(&run->simulation, &totals));
    warnings_on_totals(&run->warnings, &run->job->plan, step, &totals, run->log);
    return results_add_row(&run->results, &run->simulation, &totals, run->log);
}

const ObserverType MONITOR_OBSERVER = {.next_step = next_step, .run = add_row};
