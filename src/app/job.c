#include "job.h"
#include "memory.h"
#include "resume.h"
#include "series.h"

#include <string.h>

static char *choose_folder(const CommandLine *command, const OutputOptions *output)
{
    if (command->output || output->directory)
        return g_strdup(command->output ? command->output : output->directory);
    g_autofree char *stem = g_path_get_basename(command->case_path);
    char *extension = strrchr(stem, '.');
    if (extension && extension != stem)
        *extension = '\0';
    return g_strconcat(stem, ".out", NULL);
}

static void dismiss_idle_ranks(Job *job, Log *log)
{
    const int *ranks = job->plan.split.ranks, needed = ranks[0] * ranks[1] * ranks[2];
    if (needed < job->world.size)
        log_warning(log, "the box is too small to split among %d ranks, so only %d will work",
                    job->world.size, needed);
    job->idle = !world_shrink(&job->world, needed);
}

/* A case that does not fit gets a coarse plan, so that there is no long wait for its refusal. */
static Error *plan_geometry(Job *job)
{
    job_count_memory(job);
    g_autoptr(Error) shortage = job_check_memory(job);
    TRY(plan_boundaries(&job->plan, shortage != NULL));
    job_count_memory(job);
    return job->restart.path && !shortage ? restart_check_geometry(&job->restart, &job->plan)
                                          : NULL;
}

static Error *plan_steps(Job *job)
{
    const TimeOptions *time = &job->source.options.time;
    const Restart *restart = &job->restart;
    TRY(plan_units(&job->plan, time, restart->path ? &restart->header.units : NULL));
    if (time->steady > 0 && job->plan.units.speed == 0)
        return error_in_setting("time.steady",
                                "needs a flow time, and so a speed; give reference.velocity");
    job->last_step = INT64_MAX;
    return job_measures(job) ? NULL
                             : schedule_last_step(time, job->plan.units.time_step, &job->last_step);
}

static Error *plan(Job *job, Log *log)
{
    const CaseOptions *options = &job->source.options;
    job->folder.path = choose_folder(job->command, &options->output);
    TRY(world_agree(&job->world, plan_cells(&options->flow, job->world.size, &job->plan)));
    TRY(probes_check(&options->probes, &job->plan.domain));
    TRY(series_region(&options->output, &job->plan.domain, &job->region));
    dismiss_idle_ranks(job, log);
    if (job->idle)
        return NULL;
    TRY(restart_find(job->command, job->folder.path, &job->world, log, &job->restart));
    if (job->restart.path) {
        TRY(restart_check_kind(&job->restart, &options->flow));
        TRY(restart_check_grid(&job->restart, &job->plan.domain));
    }
    TRY(world_open_device(&job->world, job->command->device, &job->device));
    plan_place(&job->plan, &job->world, &job->device);
    TRY(plan_geometry(job));
    TRY(plan_steps(job));
    return resume_plan(job, log);
}

Error *job_plan(Job *job, Log *log)
{
    const CommandLine *command = job->command;
    TRY(world_agree(&job->world, case_read(command->case_path, command->overrides, &job->source)));
    return case_locate(&job->source, plan(job, log));
}

void job_clear(Job *job)
{
    plan_clear(&job->plan);
    case_clear(&job->source);
    g_free(job->restart.path);
    checkpoint_header_clear(&job->restart.header);
    g_free(job->folder.path);
    g_free(job->folder.run.case_text);
    if (job->folder.manifest)
        manifest_clear(job->folder.manifest);
    g_free(job->folder.manifest);
}
