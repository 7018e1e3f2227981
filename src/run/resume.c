#include "resume.h"

#include "lbm3d/base/text.h"
#include "lbm3d/case/changes.h"
#include "lbm3d/io/files.h"
#include "lbm3d/output/summary_file.h"
#include "lbm3d/run/driver.h"
#include "lbm3d/setup/time_scales.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_NAMED_CHANGES = 100 };

/* Whether the folder's run ended with this status. `summary` is NULL if it left none. */
static bool ended_as(const cJSON *summary, const char *status)
{
    return g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItem(summary, "status")), status) == 0;
}

static bool has_finished(const cJSON *summary)
{
    return ended_as(summary, "finished") || ended_as(summary, "steady");
}

static bool has_failed(const cJSON *summary)
{
    return summary && !has_finished(summary) && !ended_as(summary, "stopped");
}

static bool has_same_geometry(const Job *job, const cJSON *summary)
{
    const RunIdentity *run = &job->folder.manifest->run;
    if (run->knows_geometry)
        return run->geometry_checksum == job->plan.solids.checksum;
    return !summary || json_get_number(summary, "fluid_cells") == job->plan.solids.fluid_cells;
}

/* How the job differs from the folder's run in more than its length and its checkpoints, as one
 * phrase; NULL if it does not. */
static char *describe_other_case(const Job *job, const cJSON *summary)
{
    const char *earlier_text = job->folder.manifest->run.case_text;
    g_autoptr(GArray) changes = case_changes(earlier_text, job->folder.run.case_text);
    if (!changes)
        return g_strdup("its settings cannot be read");
    g_autoptr(GString) text = g_string_new(NULL);
    int count = 0;
    for (unsigned i = 0; i < changes->len; i++) {
        const SettingChange *change = &g_array_index(changes, SettingChange, i);
        if (change->effect != EFFECT_ON_SCHEDULE && ++count <= MAX_NAMED_CHANGES)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", change->description);
    }
    if (count > MAX_NAMED_CHANGES)
        g_string_append_printf(text, ", and %d more settings differ", count - MAX_NAMED_CHANGES);
    if (!count && !has_same_geometry(job, summary))
        g_string_append(text, "geometry has other solid cells or walls");
    return text->len ? g_strdup(text->str) : NULL;
}

/* Whether the folder's run has had a checkpoint, by its manifest. One whose partial file is still
 * there was recorded, but cut off before it got its name. */
static bool had_checkpoint(const Manifest *manifest)
{
    g_autoptr(GList) names = manifest_names(manifest);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = g_build_filename(manifest->folder, name->data, NULL);
        g_autofree char *partial = file_partial_path(path);
        OutputFile file = {.path = path};
        if (output_recognise(&file) && file.kind == FILE_CHECKPOINT && !file_exists(partial))
            return true;
    }
    return false;
}

/* Without a checkpoint, --resume starts afresh only over a run of this same case that failed or was
 * cut off before its first. */
static bool may_start_afresh(const Job *job, const cJSON *summary)
{
    const Manifest *manifest = job->folder.manifest;
    g_autofree char *path = output_path(job->folder.path, FILE_SUMMARY, 0);
    return manifest->has_run && manifest->run.lineage == job->folder.run.lineage &&
           (has_failed(summary) || !manifest_lists(manifest, path)) && !had_checkpoint(manifest);
}

static Error *count_output(const OutputFile *file, void *count)
{
    *(int *)count += !file->partial && !output_is_named(file->kind);
    return NULL;
}

static Error *judge_resume(Job *job)
{
    Folder *folder = &job->folder;
    g_autoptr(cJSON) summary = summary_file_read(folder->path);
    if (!job->restart.path && has_failed(summary) && json_get_number(summary, "steps") == 0) {
        folder->may_discard = true; /* it never started, and so has no results */
        return NULL;
    }
    int files = 0;
    TRY(output_files_visit(folder->path, count_output, &files));
    const bool covered = folder->manifest->has_run && has_finished(summary) &&
                         !job->restart.passed_damage && job->driver->is_covered(job, summary);
    const bool afresh = !job->restart.path && !job->request->overwrite;
    g_autofree char *difference = files && folder->manifest->has_run && (covered || afresh)
                                      ? describe_other_case(job, summary)
                                      : NULL;
    if (difference && (job->restart.path || afresh))
        return error_new(STATUS_INPUT,
                         "%s holds %s run of another case: %s; restore that case, %schoose "
                         "another --output, or add --overwrite in place of --resume to replace "
                         "the run",
                         folder->path, has_finished(summary) ? "the finished" : "a", difference,
                         job->restart.path && job->plan.last_step < INT64_MAX
                             ? "end later to go on from it with these settings, "
                             : "");
    job->already_done = covered && !difference;
    folder->may_discard |= job->restart.path || may_start_afresh(job, summary);
    return NULL;
}

static Error *read_folder(Job *job, Log *log)
{
    TRY(folder_read(&job->folder, log));
    return job->request->resume ? judge_resume(job) : NULL;
}

Error *resume_plan(Job *job, Log *log)
{
    const RunRequest *request = job->request;
    const Restart *restart = &job->restart;
    Folder *folder = &job->folder;
    if (restart->path)
        g_ptr_array_add(job->source.files, g_strdup(restart->path));
    folder->manifest = g_new0(Manifest, 1);
    folder->source = &job->source;
    folder->plan = &job->plan;
    folder->restart_path = restart->path;
    folder->keeps_restart = request->restart != NULL;
    folder->run = (RunIdentity){restart_lineage(restart, &job->plan), job->plan.solids.checksum,
                                true, case_text(&job->source, NULL)};
    folder->continues = request->resume || restart->path;
    folder->kept_step = restart->path ? restart->header.step : -1;
    folder->may_discard = request->overwrite;
    TRY(case_check_recordable(folder->run.case_text));
    TRY(ON_ROOT(&job->world, read_folder(job, log)));
    world_share(&job->world, &job->already_done, sizeof job->already_done);
    if (!job->already_done && folder->kept_step > job->plan.last_step)
        return error_in_setting(
            job->source.options.time.end > 0 ? "time.end" : "time.steps",
            "counts from time zero, and ends before %s, which is at step %" PRId64
            " and time %.6g; raise it",
            restart->path, restart->header.step, restart->header.time);
    return NULL;
}

/* A change of the flow itself is a warning, since it is often a forgotten --set. */
static void report_changes(const Job *job, Log *log)
{
    const Restart *restart = &job->restart;
    g_autoptr(GArray) changes = case_changes(restart->header.case_text, job->folder.run.case_text);
    int others = 0;
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const SettingChange *change = &g_array_index(changes, SettingChange, i);
        if (change->effect == EFFECT_ON_FLOW)
            log_warning(log, "%s; if that is a mistake, stop the run and use the case of %s",
                        change->description, restart->path);
        else if (++others <= MAX_NAMED_CHANGES)
            log_line(log, "  %-10s %s", others == 1 ? "changed" : "", change->description);
    }
    if (others > MAX_NAMED_CHANGES)
        log_line(log, "  %-10s and %d more settings", "", others - MAX_NAMED_CHANGES);
}

static void report_averages(const Restart *restart, const Plan *plan, Log *log)
{
    const CheckpointHeader *header = &restart->header;
    if (checkpoint_averages_apply(header, plan))
        return;
    if (header->average_samples > 0 && !checkpoint_is_of_flow(header, plan))
        log_warning(log, "the averages in %s are of another flow, and are dropped", restart->path);
    else if (header->average_samples > 0)
        log_warning(log,
                    "the averages in %s are dropped; to go on with them, give averages.start = %s",
                    restart->path, text_exact(plan_time(plan, header->average_first_step)).text);
    if (averages_first_step(plan) < header->step)
        log_warning(log, "averages.start lies before %s, so the averages start at its time, %.6g",
                    restart->path, header->time);
}

void resume_report(const Job *job, Log *log)
{
    if (job->restart.path) {
        report_changes(job, log);
        report_averages(&job->restart, &job->plan, log);
    }
    g_autofree char *recorded = output_path(job->folder.path, FILE_CASE, 0);
    if (job->folder.continues && *job->request->overrides &&
        folder_is_input(&job->folder, recorded))
        log_warning(log,
                    "%s is an input, so it will not record --set; repeat that at each restart, or "
                    "edit the file",
                    recorded);
}
