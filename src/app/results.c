#include "results.h"
#include "picture.h"
#include "recorded_case.h"

#include "lbm3d/io/csv.h"
#include "lbm3d/io/files.h"

#include <unistd.h>

static Error *survey(Results *results, Log *log)
{
    const Folder *folder = &results->job->folder;
    TRY(folder_check(folder));
    TRY(histories_check(results->job));
    g_autoptr(GArray) files = NULL;
    TRY(listing_read(folder->path, &files));
    for (unsigned i = 0; i < files->len && folder->kept_step >= 0; i++) {
        const ListedFile *file = listed(files, i);
        if (file->partial || file->step > folder->kept_step)
            continue;
        if (file->kind == FILE_MONITOR)
            results->last_row = csv_find_cut(file->path, folder->kept_step).last_step;
        if (file->kind == FILE_CHECKPOINT &&
            folder_same_file(file->path, results->job->restart.path))
            results->last_checkpoint = file->step;
        if (file->kind == FILE_FIELDS || file->kind == FILE_PICTURE)
            results->last_snapshot = file->step;
        if (file->kind == FILE_FIELDS)
            TRY(series_recover(&results->series, &results->job->flow.domain, file, log));
    }
    series_warn_of_shape(&results->series, log);
    results->last_snapshot = MAX(results->last_snapshot, histories_last_line(results->job));
    return NULL;
}

Error *results_survey(const Job *job, Log *log, Results *results)
{
    const Series series =
        series_start(job->folder.path, job->source.options.output.fields, &job->region);
    *results = (Results){job, series, .last_row = -1, .last_snapshot = -1, .last_checkpoint = -1};
    TRY(ON_ROOT(job, survey(results, log)));
    world_share(&job->world, &results->last_row, sizeof(int64_t));
    world_share(&job->world, &results->last_snapshot, sizeof(int64_t));
    world_share(&job->world, &results->last_checkpoint, sizeof(int64_t));
    return NULL;
}

/* The index lets go of a snapshot before that is removed. */
static Error *take_over(Results *results)
{
    const Job *job = results->job;
    TRY(folder_claim(&job->folder, &results->lock));
    TRY(series_write_index(&results->series));
    TRY(folder_clean(&job->folder));
    TRY(recorded_case_write(job));
    return histories_start(&results->histories);
}

Error *results_open(Results *results, const Flow *flow)
{
    TRY(histories_create(results->job, flow, &results->histories));
    return ON_ROOT(results->job, take_over(results));
}

Error *results_add_row(Results *results, Flow *flow, const FlowTotals *totals, Log *log)
{
    results->last_row = flow->step;
    return histories_add_rows(&results->histories, flow, totals, log);
}

Error *results_add_snapshot(Results *results, Flow *flow)
{
    const Job *job = results->job;
    results->last_snapshot = flow->step;
    TRY(histories_add_lines(&results->histories, flow));
    TRY(series_add(&results->series, flow));
    return job->source.options.output.pictures ? picture_write(job->folder.path, flow) : NULL;
}

static Error *sync_if_new(const ListedFile *file, void *results)
{
    const bool changed =
        listing_columns(file->kind) || file->step > ((Results *)results)->last_checkpoint;
    return changed ? file_sync(file->path) : NULL;
}

/* One that --restart named is an input, and stays. */
static Error *remove_old_checkpoints(const Job *job)
{
    const char *named = job->command->restart;
    int64_t keep = job->source.options.checkpoint.keep;
    g_autoptr(GArray) files = NULL;
    TRY(file_sync(job->folder.path));
    TRY(listing_read_checkpoints(job->folder.path, &files));
    for (unsigned i = files->len; i-- > 0;) {
        const ListedFile *file = listed(files, i);
        if (keep-- <= 0 && !(named && folder_same_file(named, file->path)))
            TRY(file_remove(file->path));
    }
    return NULL;
}

Error *results_add_checkpoint(Results *results, Flow *flow, Steady *steady)
{
    const Job *job = results->job;
    g_autofree char *path = listing_path(job->folder.path, FILE_CHECKPOINT, flow->step);
    g_autofree char *text = case_text(&job->source);
    TRY(series_finish(&results->series));
    TRY(ON_ROOT(job, listing_visit(job->folder.path, sync_if_new, results)));
    TRY(checkpoint_write(path, flow, steady, text, job->folder.lineage));
    results->last_checkpoint = flow->step;
    return ON_ROOT(job, remove_old_checkpoints(job));
}

void results_clear(Results *results)
{
    histories_destroy(&results->histories);
    series_clear(&results->series);
    if (results->lock > 0)
        close(results->lock);
}
