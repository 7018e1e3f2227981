#include "resume.h"

#include "lbm3d/base/text.h"
#include "lbm3d/case/changes.h"
#include "lbm3d/io/files.h"
#include "lbm3d/output/summary_file.h"
#include "lbm3d/run/driver.h"
#include "lbm3d/setup/drives.h"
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

/* Whether any of the changes, which may be NULL, has this effect. */
static bool has_effect(const GArray *changes, SettingEffect effect)
{
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (g_array_index(changes, SettingChange, i).effect == effect)
            return true;
    return false;
}

/* How the job differs from the checkpoint's case; NULL without a checkpoint. */
static GArray *changes_since_checkpoint(const Job *job)
{
    return case_changes(job->restart.header.case_text, job->folder.run.case_text);
}

/* How the job differs from the folder's last run. A folder without a manifest has only its case.cfg
 * to say what that was, and the user may have edited the file, so its checkpoint comes first. */
static GArray *changes_since_run(const Job *job)
{
    const RunIdentity *run = &job->folder.manifest->run;
    return job->restart.path && !run->knows_geometry
               ? changes_since_checkpoint(job)
               : case_changes(run->case_text, job->folder.run.case_text);
}

/* Whether only a table's rows or an opening can tell the job's flow from its checkpoint's. */
static bool has_hidden_change(const Job *job)
{
    g_autoptr(GPtrArray) tables = drives_table_paths(&job->plan);
    g_autoptr(GArray) changes = changes_since_checkpoint(job);
    return job->restart.path && (tables->len > 0 || job->plan.openings.count > 0) &&
           !has_effect(changes, EFFECT_ON_FLOW) &&
           job->restart.header.faces_checksum != checkpoint_faces_checksum(&job->plan);
}

/* The changes that alter a run's results, as one phrase; NULL if there are none. */
static char *describe_other_case(const Job *job, const GArray *changes, const cJSON *summary)
{
    if (!changes)
        return g_strdup("its settings cannot be read");
    g_autoptr(GString) text = g_string_new(NULL);
    int count = 0;
    for (unsigned i = 0; i < changes->len; i++) {
        const SettingChange *change = &g_array_index(changes, SettingChange, i);
        if (change->effect >= EFFECT_ON_OUTPUT && ++count <= MAX_NAMED_CHANGES)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", change->description);
    }
    if (count > MAX_NAMED_CHANGES)
        g_string_append_printf(text, ", and %d more settings differ", count - MAX_NAMED_CHANGES);
    if (!count && !has_same_geometry(job, summary))
        g_string_append(text, "geometry has other solid cells or walls");
    if (has_hidden_change(job))
        g_string_append_printf(text,
                               "%sa table has other rows, or an opening another place or profile",
                               text->len ? ", " : "");
    return text->len ? g_strdup(text->str) : NULL;
}

static Error *refuse_other_case(const Job *job, const char *difference)
{
    const bool can_go_on = job->restart.path && job->plan.last_step < INT64_MAX;
    return error_new(STATUS_INPUT,
                     "%s holds the run of another case: %s; restore that case, %schoose another "
                     "--output, or add --overwrite in place of --resume to replace the run",
                     job->folder.path, difference,
                     can_go_on ? "end later to go on from it with these settings, " : "");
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

/* A run that has a checkpoint goes on with any settings, unless that would only pass its results
 * off as theirs: if it has finished and is to go no further, or if no step remains. */
static Error *judge_going_on(Job *job, const cJSON *summary)
{
    g_autoptr(GArray) since_checkpoint = changes_since_checkpoint(job);
    g_autoptr(GArray) changes = changes_since_run(job);
    const bool finished = has_finished(summary) && !job->restart.passed_damage;
    const bool covered = finished && job->driver->is_covered(job, summary);
    const bool relabels = job->restart.header.step == job->plan.last_step &&
                          (has_effect(since_checkpoint, EFFECT_ON_FLOW) || has_hidden_change(job));
    g_autofree char *difference =
        describe_other_case(job, relabels ? since_checkpoint : changes, summary);
    if (difference && (relabels || covered || (finished && !has_effect(changes, EFFECT_ON_LENGTH))))
        return refuse_other_case(job, difference);
    job->already_done = covered;
    job->folder.may_discard = true;
    return NULL;
}

static Error *judge_without_checkpoint(Job *job, const cJSON *summary, Log *log)
{
    Folder *folder = &job->folder;
    int files = 0;
    TRY(output_files_visit(folder->path, count_output, &files));
    if (has_failed(summary) && json_get_number(summary, "steps") == 0) {
        folder->may_discard = true; /* it never started, and so has no results */
        return NULL;
    }
    if (!files || !folder->manifest->has_run)
        return NULL;
    g_autoptr(GArray) changes = changes_since_run(job);
    g_autofree char *difference = describe_other_case(job, changes, summary);
    if (difference)
        return job->request->overwrite ? NULL : refuse_other_case(job, difference);
    job->already_done = has_finished(summary) && job->driver->is_covered(job, summary);
    if (!job->already_done && may_start_afresh(job, summary)) {
        folder->may_discard = true;
        log_warning(log, "%s has no checkpoint, so its run starts again from time zero",
                    folder->path);
    }
    return NULL;
}

static Error *read_folder(Job *job, Log *log)
{
    TRY(folder_read(&job->folder, log));
    if (!job->request->resume)
        return NULL;
    g_autoptr(cJSON) summary = summary_file_read(job->folder.path);
    return job->restart.path ? judge_going_on(job, summary)
                             : judge_without_checkpoint(job, summary, log);
}

Error *resume_plan(Job *job, Log *log)
{
    const RunRequest *request = job->request;
    const Restart *restart = &job->restart;
    Folder *folder = &job->folder;
    if (restart->path)
        g_ptr_array_add(job->source.files, g_strdup(restart->path));
    g_autoptr(GPtrArray) tables = drives_table_paths(&job->plan);
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(job->source.files, g_strdup(tables->pdata[i]));
    folder->manifest = g_new0(Manifest, 1);
    folder->source = &job->source;
    folder->plan = &job->plan;
    folder->restart_path = restart->path;
    folder->run = (RunIdentity){restart_lineage(restart, &job->plan), job->plan.solids.checksum,
                                true, case_text(&job->source, NULL)};
    folder->continues = request->resume || restart->path;
    folder->kept_step = restart->path ? restart->header.step : -1;
    folder->may_discard = request->overwrite;
    folder->passed_damage = restart->passed_damage;
    g_autoptr(GArray) changes = changes_since_checkpoint(job);
    folder->keeps_restart =
        request->restart || has_effect(changes, EFFECT_ON_FLOW) || has_hidden_change(job);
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
    g_autoptr(GArray) changes = changes_since_checkpoint(job);
    int others = 0;
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const SettingChange *change = &g_array_index(changes, SettingChange, i);
        if (change->effect == EFFECT_ON_FLOW)
            log_warning(log,
                        "%s; if that is a mistake, stop the run, restore the setting and add "
                        "--restart %s --overwrite",
                        change->description, restart->path);
        else if (++others <= MAX_NAMED_CHANGES)
            log_line(log, "  %-10s %s", others == 1 ? "changed" : "", change->description);
    }
    if (has_hidden_change(job))
        log_warning(log,
                    "a table has other rows than it had, or an opening another place or profile; "
                    "if that is a mistake, stop the run, "
                    "restore it and add --restart %s --overwrite",
                    restart->path);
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
                    restart->path,
                    text_exact((double)header->average_first_tick * plan->units.time_step).text);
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
