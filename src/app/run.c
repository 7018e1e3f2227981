#include "run.h"
#include "folder.h"
#include "picture.h"
#include "progress.h"
#include "series.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/flow/advice.h"
#include "lbm3d/flow/steady.h"

#include <math.h>

typedef struct {
    const Job *job;
    const CaseOptions *options;
    Log *log;
    Advice advice;
    Flow flow;
    Steady steady;
    Series series;
    Recurrence rows, snapshots, steady_checks;
    double last_change; /* as time.steady measures it; NaN before the first look */
    Summary summary;
    double lap_started;
} Run;

static void run_clear(Run *run)
{
    flow_destroy(&run->flow);
    steady_destroy(&run->steady);
    series_clear(&run->series);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* Books the time since the last lap to one of the summary's accounts. */
static void lap(Run *run, double *account)
{
    const double now = clock_now();
    *account += now - run->lap_started;
    run->lap_started = now;
}

static FolderOptions folder_options(const Job *job)
{
    return (FolderOptions){job->folder, job->source.files, job->command->overwrite};
}

static void warn_of_folder(const Job *job, Log *log)
{
    const FolderOptions folder = folder_options(job);
    g_autoptr(Error) refusal = world_is_root(job->world) ? folder_check(&folder) : NULL;
    if (refusal)
        log_warning(log, "a run would be refused: %s", refusal->message);
}

/* An earlier run's output is removed last, when nothing else can keep this one from starting. */
static Error *start(Run *run)
{
    const Job *job = run->job;
    const CaseOptions *options = run->options;
    const bool root = world_is_root(job->world), watches_steady = options->time.steady > 0;
    const double time_step = job->flow.units.time_step;
    run->last_change = NAN;
    run->rows = recurrence_from(&options->monitor, time_step);
    run->snapshots = recurrence_from(&options->output.interval, time_step);
    run->steady_checks.period = watches_steady ? (double)steady_interval(&job->flow) : INFINITY;
    run->series = series_start(job->folder, options->output.fields, job->flow.lattice.precision);

    const FolderOptions folder = folder_options(job);
    TRY(world_agree(job->world, root ? folder_check(&folder) : NULL));
    TRY(flow_create(&job->flow, &run->flow));
    if (watches_steady)
        TRY(steady_create(&run->flow, &run->steady));
    TRY(world_agree(job->world, root ? folder_claim(&folder) : NULL));
    return records_start(job);
}

static bool is_steady(const Run *run)
{
    return run->last_change < run->options->time.steady;
}

static bool finished(const Run *run)
{
    return is_steady(run) || run->flow.step >= run->job->last_step;
}

/* No more than about a quarter of a second's work, so that the run stays responsive. */
static int steps_to_next_event(const Run *run)
{
    const Job *job = run->job;
    const double updates = (job->device.is_gpu ? 4e9 : 5e7) * job->world->size;
    const double batch = fmin(ceil(updates / flow_plan_cell_count(&job->flow)), 1000);
    int64_t next = MIN(job->last_step, run->flow.step + (int64_t)batch);
    const Recurrence events[] = {run->rows, run->snapshots, run->steady_checks};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        next = MIN(next, recurrence_next(events[i], run->flow.step));
    return (int)(next - run->flow.step);
}

static Error *advance(Run *run, int steps)
{
    Error *error = flow_advance(&run->flow, steps);
    run->summary.step = run->flow.step;
    run->summary.steps_taken += steps;
    lap(run, &run->summary.stepping_seconds);
    return error;
}

static Error *monitor(Run *run)
{
    FlowTotals totals;
    TRY(flow_totals(&run->flow, &totals));
    advice_on_totals(&run->advice, &run->flow, &totals, run->log);
    return records_add_row(run->job, run->flow.step, &totals);
}

static Error *snapshot(Run *run)
{
    TRY(series_add(&run->series, &run->flow));
    return run->options->output.pictures ? picture_write(run->job->folder, &run->flow) : NULL;
}

static Error *due_events(Run *run)
{
    const int64_t step = run->flow.step;
    if (step > 0 && recurrence_due(run->steady_checks, step))
        TRY(steady_measure(&run->steady, &run->flow, &run->last_change));
    if (finished(run) || recurrence_due(run->rows, step))
        TRY(monitor(run));
    lap(run, &run->summary.stepping_seconds);
    if (finished(run) || recurrence_due(run->snapshots, step))
        TRY(snapshot(run));
    lap(run, &run->summary.output_seconds);
    return NULL;
}

static Error *step_to_end(Run *run)
{
    TRY(due_events(run));
    Progress progress = progress_start(run->log);
    while (!finished(run)) {
        TRY(advance(run, steps_to_next_event(run)));
        TRY(due_events(run));
        progress_report(&progress, run->job, &run->summary, run->log);
    }
    return NULL;
}

Error *run_job(const Job *job, double started, Log *log)
{
    g_auto(Run) run = {
        .job = job, .options = &job->source.options, .log = log, .lap_started = started};
    job_report(job, log);
    run.advice = advice_on_plan(&job->flow, &run.options->time, log);
    TRY(job_check_memory(job));
    if (job->command->action == ACTION_CHECK) {
        warn_of_folder(job, log);
        return NULL;
    }

    TRY(start(&run));
    lap(&run, &run.summary.setup_seconds);
    g_autoptr(Error) outcome = step_to_end(&run);
    if (!outcome || outcome->status == STATUS_DIVERGED) {
        run.summary.status = outcome ? "diverged" : is_steady(&run) ? "steady" : "finished";
        TRY(records_finish(job, &run.summary));
    }
    if (!outcome)
        progress_conclude(job, &run.summary, log);
    if (!outcome && !is_steady(&run) && !isnan(run.last_change))
        log_line(log, "not steady: the last change per flow time was %.2g", run.last_change);
    return g_steal_pointer(&outcome);
}
