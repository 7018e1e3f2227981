#include "lbm3d/run/job_run.h"
#include "resume.h"
#include "summary.h"

#include "lbm3d/output/preview.h"
#include "lbm3d/run/job_report.h"
#include "lbm3d/run/memory.h"

#include <inttypes.h>

static Error *create_observers(Run *run)
{
    for (const ObserverType *const *type = run->job->driver->observers; *type; type++) {
        if (!observer_applies(*type, run->job))
            continue;
        void *state = g_malloc0((*type)->state_bytes);
        run->observers = g_renew(Observer, run->observers, run->observer_count + 1);
        run->observers[run->observer_count++] = (Observer){*type, state};
        if ((*type)->create)
            TRY((*type)->create(state, run));
    }
    return NULL;
}

static Error *start_at_time_zero(Run *run)
{
    TRY(simulation_start(&run->simulation));
    for (int i = 0; i < run->observer_count; i++)
        if (run->observers[i].type->start)
            TRY(run->observers[i].type->start(run->observers[i].state, run));
    simulation_join_blocks(&run->simulation);
    return NULL;
}

static Error *start_from_checkpoint(Run *run, const Restart *restart)
{
    for (int i = 0; i < run->observer_count; i++)
        if (run->observers[i].type->load)
            TRY(run->observers[i].type->load(run->observers[i].state, run, restart));
    TRY(checkpoint_load(restart->path, &restart->header, &run->simulation));
    for (int i = 0; i < run->observer_count; i++)
        if (run->observers[i].type->loaded)
            TRY(run->observers[i].type->loaded(run->observers[i].state, run));
    return NULL;
}

/* The folder is touched last, when nothing can keep the run from starting but a solve that does not
 * converge, which the summary is to report. A checkpoint from elsewhere is then copied there, so
 * that --resume finds it. */
static Error *start(Job *job, Run *run)
{
    TRY(case_locate(&job->source, simulation_create(&job->plan, &job->fields, &run->simulation)));
    TRY(create_observers(run));
    g_autoptr(Error) failure =
        job->restart.path ? start_from_checkpoint(run, &job->restart) : start_at_time_zero(run);
    if (failure && failure->status != STATUS_NOT_CONVERGED)
        return g_steal_pointer(&failure);
    TRY(results_open(&run->results, &run->simulation));
    run_lap(run, ACCOUNT_SETUP);
    TRY(g_steal_pointer(&failure));
    Error *error = job->restart.path ? run_write_checkpoint(run) : NULL;
    run_lap(run, ACCOUNT_OUTPUT);
    return error;
}

/* Whatever ends a sound run tries a checkpoint first. */
static Error *rescue(Run *run, Error *failure)
{
    const int64_t step = run->simulation.step;
    if (!failure || failure->status == STATUS_DIVERGED || run->unsound ||
        run->results.last.checkpoint >= step || run->steps_taken == 0)
        return failure;
    g_auto(CheckpointDraft) draft = run_draft_checkpoint(run);
    g_autoptr(Error) unsaved = results_rescue(&run->results, &run->simulation, &draft);
    g_autofree char *cause = failure->message;
    failure->message =
        g_strdup_printf(unsaved ? "%s; step %" PRId64 " could not be saved in a checkpoint"
                                : "%s; a checkpoint holds step %" PRId64 ", for --resume",
                        cause, step);
    return failure;
}

Error *job_run(Job *job, Log *log)
{
    g_auto(Run) run = {.job = job, .log = log, .lap_started = job->started};
    if (job->already_done) {
        log_line(log, "%s holds the finished run; there is nothing to do", job->folder.path);
        return NULL;
    }
    job_report(job, log);
    resume_report(job, log);
    run.warnings = warnings_on_plan(&job->plan, &job->source.options.time, log);
    TRY(job_check_memory(job));
    g_autoptr(Error) refusal = results_inspect(&job->folder, job->regions, log, &run.results);
    if (job->request->check_only) {
        if (refusal)
            log_warning(log, "a run would be refused: %s", refusal->message);
        return job->plan.lattice.voxels || job->plan.block_count > 1
                   ? preview_write(&job->folder, log)
                   : NULL;
    }
    TRY(g_steal_pointer(&refusal));
    Error *failure = start(job, &run);
    return summary_conclude(&run, failure ? failure : rescue(&run, job->driver->run(&run)));
}
