#include "job.h"
#include "histories.h"
#include "series.h"
#include "summary.h"

#include "lbm3d/base/text.h"
#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/flow/steady.h"

#include <inttypes.h>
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
    const int *ranks = job->flow.split.ranks, needed = ranks[0] * ranks[1] * ranks[2];
    if (needed < job->world.size)
        log_warning(log, "the box is too small to split among %d ranks, so only %d will work",
                    job->world.size, needed);
    job->idle = !world_shrink(&job->world, needed);
}

static void count_bytes(Job *job)
{
    job->bytes = flow_bytes(&job->flow) +
                 (job->source.options.time.steady > 0 ? steady_bytes(&job->flow) : 0);
}

/* A case that does not fit gets a coarse plan, so that there is no long wait for its refusal. */
static Error *plan_boundaries(Job *job)
{
    count_bytes(job);
    g_autoptr(Error) shortage = job_check_memory(job);
    TRY(flow_plan_boundaries(&job->flow, shortage != NULL));
    count_bytes(job);
    return job->restart.path && !shortage ? restart_check_geometry(&job->restart, &job->flow)
                                          : NULL;
}

static Error *plan_time(Job *job)
{
    const TimeOptions *time = &job->source.options.time;
    const Restart *restart = &job->restart;
    TRY(flow_plan_units(&job->flow, time, restart->path ? &restart->header.units : NULL));
    if (time->steady > 0 && job->flow.units.speed == 0)
        return error_in_setting("time.steady",
                                "needs a flow time, and so a speed; give reference.velocity");
    job->last_step = INT64_MAX;
    return job_measures(job) ? NULL
                             : schedule_last_step(time, job->flow.units.time_step, &job->last_step);
}

static bool covers_measurement(const EarlierRun *earlier, const FlowPlan *plan)
{
    const PermeabilityOptions *options = &plan->options->permeability;
    for (int axis = 0; axis < 3; axis++)
        if (options->axes & 1U << axis &&
            !(earlier->permeability_error[axis] <= options->tolerance))
            return false;
    return earlier->sample_checksum == permeability_sample_checksum(plan);
}

static bool covers_job(const EarlierRun *earlier, const Job *job)
{
    const CheckpointHeader *header = &job->restart.header;
    const double tolerance = job->source.options.time.steady;
    if (!earlier->finished || job->restart.passed_damage ||
        earlier->time_step != job->flow.units.time_step ||
        earlier->cells != job->flow.solids.fluid_cells)
        return false;
    if (job_measures(job))
        return covers_measurement(earlier, &job->flow);
    if (earlier->step >= job->last_step)
        return true;
    if (!job->restart.path || header->step != earlier->step)
        return earlier->steady && tolerance > 0;
    return checkpoint_steady_applies(header, &job->flow) && header->steady_change < tolerance;
}

static void own_histories(Folder *folder, const CaseOptions *options)
{
    g_autoptr(GArray) files = histories_list(options, folder->path);
    for (unsigned i = 0; i < files->len; i++)
        g_hash_table_add(folder->histories, g_strdup(listed(files, i)->path));
}

static void find_histories(Job *job)
{
    g_auto(Case) recorded = {0};
    g_autofree char *path = listing_path(job->folder.path, FILE_CASE, 0);
    g_autoptr(Error) unreadable = case_read(path, NULL, &recorded);
    job->folder.histories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    own_histories(&job->folder, &job->source.options);
    if (!unreadable)
        own_histories(&job->folder, &recorded.options);
}

/* --resume discards what came after its checkpoint, but starts afresh only if the run was cut
 * off before its first. */
static Error *plan_folder(Job *job)
{
    const CommandLine *command = job->command;
    const Restart *restart = &job->restart;
    EarlierRun earlier = command->resume ? summary_read(job->folder.path) : (EarlierRun){0};
    world_share(&job->world, &earlier, sizeof earlier);
    job->already_done = covers_job(&earlier, job);
    if (world_is_root(&job->world))
        find_histories(job);
    job->folder.inputs = job->source.files;
    job->folder.continues = command->resume || restart->path;
    job->folder.lineage = restart_lineage(restart, &job->flow);
    job->folder.kept_step = restart->path ? restart->header.step : -1;
    job->folder.may_discard =
        command->overwrite ||
        (command->resume && (restart->path || !(earlier.finished || earlier.stopped)));
    if (restart->path)
        g_ptr_array_add(job->source.files, g_strdup(restart->path));
    if (!job->already_done && job->folder.kept_step > job->last_step)
        return error_in_setting(
            job->source.options.time.end > 0 ? "time.end" : "time.steps",
            "counts from time zero, and ends before %s, which is at step %" PRId64
            " and time %.6g; raise it",
            restart->path, restart->header.step, restart->header.time);
    return NULL;
}

static Error *plan(Job *job, Log *log)
{
    const CaseOptions *options = &job->source.options;
    job->folder.path = choose_folder(job->command, &options->output);
    TRY(world_agree(&job->world, flow_plan_cells(&options->flow, job->world.size, &job->flow)));
    TRY(probes_check(&options->probes, &job->flow.domain));
    TRY(series_region(&options->output, &job->flow.domain, &job->region));
    dismiss_idle_ranks(job, log);
    if (job->idle)
        return NULL;
    TRY(restart_find(job->command, job->folder.path, &job->world, log, &job->restart));
    if (job->restart.path) {
        TRY(restart_check_kind(&job->restart, &options->flow));
        TRY(restart_check_grid(&job->restart, &job->flow.domain));
    }
    TRY(world_open_device(&job->world, job->command->device, &job->device));
    flow_plan_place(&job->flow, &job->world, &job->device);
    TRY(plan_boundaries(job));
    TRY(plan_time(job));
    return plan_folder(job);
}

Error *job_plan(Job *job, Log *log)
{
    const CommandLine *command = job->command;
    TRY(world_agree(&job->world, case_read(command->case_path, command->overrides, &job->source)));
    return case_locate(&job->source, plan(job, log));
}

void job_clear(Job *job)
{
    flow_plan_clear(&job->flow);
    case_clear(&job->source);
    g_free(job->restart.path);
    g_free(job->folder.path);
    g_clear_pointer(&job->folder.histories, g_hash_table_unref);
}

static const char *other_saving(const FlowPlan *plan)
{
    if (plan->lattice.precision == PRECISION_Q16)
        return pressure_step_bytes(plan) > 0
                   ? ", or do without the pressure step, which q16 takes in fp32"
                   : "";
    if (plan->lattice.precision == PRECISION_FP64)
        return ", or fp32";
    return plan->lattice.scheme == SCHEME_MOMENTS ? ", or q16" : "";
}

static Error *check_own_memory(const Job *job)
{
    const Device *device = &job->device;
    if (job->bytes <= device->free_bytes)
        return NULL;
    return error_new(STATUS_MACHINE,
                     "not enough memory: %s needs %s (%.0f bytes), and the %s has %s (%.0f "
                     "bytes) free%s; use fewer domain.cells%s",
                     job->world.size > 1 ? "a rank" : "the case", text_bytes(job->bytes).text,
                     job->bytes, device->is_gpu ? "GPU" : "CPU",
                     text_bytes(device->free_bytes).text, device->free_bytes,
                     device->sharers > 1 ? " for it" : "", other_saving(&job->flow));
}

Error *job_check_memory(const Job *job)
{
    return world_agree(&job->world, check_own_memory(job));
}

double job_bytes_per_cell(const Job *job)
{
    return job->bytes / box_volume(&job->flow.lattice.partition.own);
}
