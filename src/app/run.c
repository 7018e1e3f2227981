#include "run.h"
#include "memory.h"
#include "preview.h"
#include "progress.h"
#include "results.h"
#include "resume.h"
#include "stop_requests.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/flow/averages.h"
#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/flow/warnings.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Job *job;
    const CaseOptions *options;
    Log *log;
    Warnings warnings;
    Simulation simulation;
    Steady steady_memory, *steady; /* NULL without time.steady */
    Results results;
    Recurrence rows, snapshots, checkpoints, steady_looks, pressure_steps;
    StopRequests requests;
    Summary summary;
    double lap_started;
    bool unsound; /* a failure has left the state unfit for a checkpoint */
} Run;

static void run_clear(Run *run)
{
    simulation_destroy(&run->simulation);
    steady_destroy(&run->steady_memory);
    results_clear(&run->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* Books the time since the last lap to one of the summary's accounts. */
static void lap(Run *run, double *account)
{
    const double now = clock_now();
    *account += now - run->lap_started;
    run->lap_started = now;
}

static bool is_unconverged(const Error *error)
{
    return error && error->status == STATUS_NOT_CONVERGED;
}

/* The folder is touched last, when nothing can keep the run from starting but a solve that does not
 * converge. Its summary is to say that. */
static Error *start(Run *run)
{
    const Job *job = run->job;
    const CaseOptions *options = run->options;
    const double time_step = job->plan.units.time_step;
    run->steady = options->time.steady > 0 ? &run->steady_memory : NULL;
    run->rows = recurrence_from(&options->monitor, time_step);
    run->snapshots = recurrence_from(&options->output.interval, time_step);
    run->checkpoints = recurrence_from(&options->checkpoint.interval, time_step);
    run->steady_looks.period = run->steady ? (double)steady_interval(&job->plan) : INFINITY;
    run->pressure_steps = recurrence_from(
        &(IntervalOptions){.every_steps = options->flow.pressure_step.every_steps}, time_step);

    TRY(simulation_create(&job->plan, &run->simulation));
    if (run->steady)
        TRY(steady_create(&job->plan, run->steady));
    g_autoptr(Error) failure = job->restart.path
                                   ? checkpoint_load(job->restart.path, &job->restart.header,
                                                     &run->simulation, run->steady)
                                   : simulation_start(&run->simulation);
    if (failure && !is_unconverged(failure))
        return g_steal_pointer(&failure);
    TRY(results_open(&run->results, &run->simulation));
    run->summary.step = run->simulation.step;
    run->requests = stop_requests_start(job);
    lap(run, &run->summary.setup_seconds);
    TRY(g_steal_pointer(&failure));
    progress_pressure_step(&run->simulation.pressure_report, run->log);
    warnings_on_start(&run->simulation, run->log);
    return NULL;
}

static bool is_steady(const Run *run)
{
    return run->steady && run->steady->change < run->options->time.steady;
}

/* For a measurement, with one axis. */
static bool finished(const Run *run)
{
    if (job_measures(run->job))
        return permeability_flow_ended(&run->simulation);
    return is_steady(run) || run->simulation.step >= run->job->last_step;
}

/* No more than about a tenth of a second's work, so that the run answers a signal in time. */
static int steps_to_next_event(const Run *run)
{
    const Job *job = run->job;
    const double updates = (job->device.is_gpu ? 3e9 : 1e7) * job->world.size;
    const double batch = fmin(ceil(updates / plan_cell_count(&job->plan)), 200);
    int64_t next = MIN(job->last_step, run->simulation.step + (int64_t)batch);
    next = MIN(next, averages_next_step(&run->simulation));
    next = MIN(next, permeability_next_step(&run->simulation));
    const Recurrence events[] = {run->rows, run->snapshots, run->checkpoints, run->steady_looks,
                                 run->pressure_steps};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        next = MIN(next, recurrence_next(events[i], run->simulation.step));
    return (int)(next - run->simulation.step);
}

static Error *advance(Run *run, int steps)
{
    Error *error = simulation_advance(&run->simulation, steps);
    run->unsound = error && error->status != STATUS_INPUT;
    run->summary.step = run->simulation.step;
    run->summary.steps_taken += steps;
    lap(run, &run->summary.stepping_seconds);
    return error;
}

static Error *monitor(Run *run)
{
    FlowTotals totals;
    Error *error = simulation_totals(&run->simulation, &totals);
    run->unsound = error != NULL;
    TRY(error);
    warnings_on_totals(&run->warnings, &run->simulation, &totals, run->log);
    return results_add_row(&run->results, &run->simulation, &totals, run->log);
}

/* Of something that was last done at step `last`, or never; `now` forces it. */
static bool due(const Run *run, Recurrence recurrence, int64_t last, bool now)
{
    return last < run->simulation.step &&
           (last < 0 || now || recurrence_due(recurrence, run->simulation.step));
}

/* A measurement starts from rest, which is not worth one. */
static bool snapshot_due(const Run *run)
{
    if (finished(run))
        return true;
    if (job_measures(run->job))
        return run->simulation.step > 0 && recurrence_due(run->snapshots, run->simulation.step);
    return !results_have_snapshot(&run->results) ||
           recurrence_due(run->snapshots, run->simulation.step);
}

/* A checkpoint comes after these, so one that exists vouches for the rest of its step. */
static Error *observe(Run *run)
{
    if (run->steady && due(run, run->steady_looks, run->steady->remembered_step, false))
        TRY(steady_check(run->steady, &run->simulation));
    TRY(averages_sample(&run->simulation));
    Error *error = permeability_sample(&run->simulation);
    run->unsound = error != NULL;
    TRY(error);
    if (due(run, run->rows, run->results.last.row, finished(run)))
        TRY(monitor(run));
    lap(run, &run->summary.stepping_seconds);
    if (snapshot_due(run))
        TRY(results_add_snapshot(&run->results, &run->simulation));
    TRY(series_poll(&run->results.series));
    lap(run, &run->summary.output_seconds);
    return NULL;
}

static Error *checkpoint(Run *run)
{
    TRY(results_add_checkpoint(&run->results, &run->simulation, run->steady));
    stop_requests_checkpoint_done(&run->requests);
    lap(run, &run->summary.output_seconds);
    return NULL;
}

static Error *checkpoint_if_due(Run *run)
{
    const int64_t step = run->simulation.step;
    const Request request = stop_requests_poll(&run->requests);
    const bool wanted =
        request.checkpoint || (step > 0 && recurrence_due(run->checkpoints, step)) ||
        (finished(run) && run->options->checkpoint.at_end && (step > 0 || !job_measures(run->job)));
    if (wanted && run->results.last.checkpoint < step)
        TRY(checkpoint(run));
    if (!request.stop_reason || finished(run))
        return NULL;
    TRY(results_add_view(&run->results,
                         &run->simulation)); /* last, since a kill may be on its way */
    return error_new(STATUS_STOPPED,
                     "stopped by %s at step %" PRId64
                     ", with a checkpoint; add --resume to continue",
                     request.stop_reason, step);
}

/* A solve that fails does not cost the steps before it. */
static Error *pressure_step_if_due(Run *run)
{
    if (!recurrence_due(run->pressure_steps, run->simulation.step))
        return NULL;
    g_autoptr(Error) failure = pressure_step_repeat(&run->simulation);
    run->unsound = failure && !is_unconverged(failure);
    if (is_unconverged(failure))
        TRY(observe(run));
    return g_steal_pointer(&failure);
}

/* Every run takes some steps before it can be stopped, so a chain of short jobs gets to the end. */
static Error *step_to_end(Run *run)
{
    /* A checkpoint from elsewhere is copied here, so that --resume finds it. */
    if (run->job->restart.path && run->results.last.checkpoint < run->simulation.step)
        TRY(checkpoint(run));
    TRY(observe(run));
    Progress progress = progress_start(run->log);
    if (finished(run))
        return checkpoint_if_due(run);
    while (!finished(run)) {
        TRY(advance(run, steps_to_next_event(run)));
        TRY(pressure_step_if_due(run));
        TRY(observe(run));
        TRY(checkpoint_if_due(run));
        progress_report(&progress, run->job, &run->summary, &run->simulation, run->log);
    }
    return NULL;
}

static Error *measure_each_axis(Run *run)
{
    do {
        TRY(step_to_end(run));
        Error *error = permeability_go_on(&run->simulation);
        run->unsound = error && !is_unconverged(error);
        TRY(error);
        lap(run, &run->summary.setup_seconds);
    } while (!finished(run));
    return NULL;
}

/* Whatever ends a sound run tries a checkpoint first. */
static Error *rescue(Run *run, Error *failure)
{
    const int64_t step = run->simulation.step;
    if (!failure || failure->status == STATUS_DIVERGED || run->unsound ||
        run->results.last.checkpoint >= step || run->summary.steps_taken == 0)
        return failure;
    g_autoptr(Error) unsaved = results_rescue(&run->results, &run->simulation, run->steady);
    g_autofree char *cause = failure->message;
    failure->message =
        g_strdup_printf(unsaved ? "%s; step %" PRId64 " could not be saved in a checkpoint"
                                : "%s; a checkpoint holds step %" PRId64 ", for --resume",
                        cause, step);
    return failure;
}

/* NULL for a failure that leaves no summary. */
static const char *summary_status(const Run *run, const Error *outcome)
{
    static const char *const failures[] = {[STATUS_DIVERGED] = "diverged",
                                           [STATUS_STOPPED] = "stopped",
                                           [STATUS_NOT_CONVERGED] = "not_converged"};
    return outcome ? failures[outcome->status] : is_steady(run) ? "steady" : "finished";
}

static Error *conclude(Run *run, Error *outcome)
{
    const Job *job = run->job;
    g_autoptr(Error) owned = outcome;
    run->summary.status = summary_status(run, outcome);
    run->summary.pressure_report = run->simulation.pressure_report;
    g_autoptr(Error) unwritten = series_finish(&run->results.series);
    if (!run->summary.status)
        return g_steal_pointer(&owned);
    TRY(g_steal_pointer(&unwritten));
    lap(run, &run->summary.output_seconds);
    for (int axis = 0; axis < 3; axis++)
        run->summary.axes[axis] = permeability_result(&run->simulation, axis);
    TRY(summary_write(job, &run->summary,
                      outcome && outcome->status == STATUS_DIVERGED ? NULL : &run->simulation));
    if (!outcome)
        progress_conclude(job, &run->summary, run->log);
    if (job_measures(job))
        progress_results(job, &run->summary, run->log);
    if (!outcome && run->steady && !is_steady(run) && !isnan(run->steady->change))
        log_line(run->log, "not steady: the last change per flow time was %.2g",
                 run->steady->change);
    return g_steal_pointer(&owned);
}

Error *run_job(const Job *job, Log *log)
{
    g_auto(Run) run = {
        .job = job, .options = &job->source.options, .log = log, .lap_started = job->started};
    if (job->already_done) {
        log_line(log, "%s holds the finished run; there is nothing to do", job->folder.path);
        return NULL;
    }
    job_report(job, log);
    resume_report(job, log);
    run.warnings = warnings_on_plan(&job->plan, &run.options->time, log);
    TRY(job_check_memory(job));
    g_autoptr(Error) refusal = results_inspect(job, log, &run.results);
    if (job->command->action == ACTION_CHECK) {
        if (refusal)
            log_warning(log, "a run would be refused: %s", refusal->message);
        return job->plan.lattice.voxels ? preview_write(job, log) : NULL;
    }
    TRY(g_steal_pointer(&refusal));
    Error *failure = start(&run);
    if (!failure)
        failure = rescue(&run, job_measures(job) ? measure_each_axis(&run) : step_to_end(&run));
    return conclude(&run, failure);
}
