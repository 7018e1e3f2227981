#include "lbm3d/output/results.h"
#include "picture.h"
#include "recorded_case.h"

#include "lbm3d/io/files.h"

static int64_t last_step_of(const Folder *folder, FileKind kind, const char *name)
{
    g_autofree char *path = output_named_path(folder->path, kind, name);
    return csv_scan(path, output_columns(kind), folder->kept_step).last_step;
}

static Error *inspect(Results *results, Log *log)
{
    const Folder *folder = results->folder;
    const ProbeList *probes = &folder->source->options.probes;
    LastSteps *last = &results->last;
    TRY(folder_check(folder));
    if (folder->kept_step < 0)
        return NULL;
    g_autoptr(GArray) files = NULL;
    TRY(output_files_read(folder->path, &files));
    for (unsigned i = 0; i < files->len; i++) {
        const OutputFile *file = output_file_at(files, i);
        if (file->partial || file->step > folder->kept_step)
            continue;
        if (file->kind == FILE_CHECKPOINT && file_is_same(file->path, folder->restart_path))
            last->checkpoint = file->step;
        if (file->kind == FILE_PICTURE)
            last->picture = file->step;
        if (file->kind == FILE_SURFACE && manifest_lists(folder->manifest, file->path)) {
            last->surfaces = file->step;
            surface_series_recover(&results->surfaces, file, log);
        }
        if (file->kind == FILE_FIELDS) {
            last->fields = file->step;
            TRY(series_recover(&results->series, &folder->plan->domain, file, log));
        }
    }
    series_warn_of_shape(&results->series, log);
    last->row = last_step_of(folder, FILE_MONITOR, "");
    for (int i = 0; i < probes->count && last->lines < 0; i++)
        if (!probes->probes[i].has_at)
            last->lines = last_step_of(folder, FILE_PROBE, probes->probes[i].name);
    return NULL;
}

Error *results_inspect(const Folder *folder, const GArray *regions, Log *log, Results *results)
{
    const Series series = series_start(folder->path, folder->manifest,
                                       folder->source->options.output.fields, regions);
    *results = (Results){folder, series, surface_series_start(folder->path, folder->manifest),
                         .last = {-1, -1, -1, -1, -1, -1}};
    TRY(ON_ROOT(plan_world(folder->plan), inspect(results, log)));
    world_share(plan_world(folder->plan), &results->last, sizeof results->last);
    return NULL;
}

/* The index lets go of a snapshot before that is removed. */
static Error *take_over(Results *results)
{
    const Folder *folder = results->folder;
    TRY(folder_claim(folder, &results->lock));
    TRY(series_write_index(&results->series));
    TRY(surface_series_write_index(&results->surfaces));
    TRY(folder_clean(folder));
    TRY(recorded_case_write(folder));
    return histories_start(&results->histories);
}

Error *results_open(Results *results, const Simulation *simulation)
{
    TRY(histories_create(results->folder, simulation, &results->histories));
    return ON_ROOT(plan_world(results->folder->plan), take_over(results));
}

Error *results_add_row(Results *results, Simulation *simulation, const FlowTotals *totals, Log *log)
{
    results->last.row = simulation->step;
    return histories_add_rows(&results->histories, simulation, totals, log);
}

Error *results_add_view(Results *results, Simulation *simulation)
{
    const Folder *folder = results->folder;
    const LastSteps before = results->last;
    results->last.fields = results->last.picture = simulation->step;
    if (before.fields < simulation->step)
        TRY(series_add(&results->series, simulation));
    if (before.picture < simulation->step && folder->source->options.output.pictures)
        TRY(picture_write(folder->path, folder->manifest, simulation));
    return NULL;
}

Error *results_add_snapshot(Results *results, Simulation *simulation)
{
    TRY(histories_add_lines(&results->histories, simulation));
    results->last.lines = simulation->step;
    return results_add_view(results, simulation);
}

Error *results_add_surfaces(Results *results, const SurfaceMap *maps, const SurfaceState *states)
{
    results->last.surfaces = states->step;
    return ON_ROOT(plan_world(states->plan), surface_series_add(&results->surfaces, maps, states));
}

Error *results_finish_series(Results *results)
{
    SurfaceSeries *surfaces = &results->surfaces;
    TRY(series_finish(&results->series));
    return ON_ROOT(plan_world(results->folder->plan),
                   surfaces->is_stale ? surface_series_write_index(surfaces) : NULL);
}

static Error *sync_if_new(const OutputFile *file, void *context)
{
    const Results *results = context;
    const bool is_new = output_is_history(file->kind)
                            ? manifest_lists(results->folder->manifest, file->path)
                            : file->step >= results->last.checkpoint && file->step >= 0;
    return is_new && !file->partial ? file_sync_unless_gone(file->path) : NULL;
}

static Error *sync_manifest(const Folder *folder)
{
    g_autofree char *path = g_build_filename(folder->path, MANIFEST_NAME, NULL);
    TRY(file_sync_unless_gone(path));
    return file_sync(folder->path);
}

/* The checkpoint that the folder keeps is not removed, nor one that is not as lbm3d wrote it. */
static Error *remove_old_checkpoints(const Folder *folder)
{
    const char *named = folder->keeps_restart ? folder->restart_path : NULL;
    int64_t keep = folder->source->options.checkpoint.keep;
    g_autoptr(GArray) files = NULL;
    TRY(output_files_read_checkpoints(folder->path, &files));
    for (unsigned i = files->len; i-- > 0;) {
        const char *path = output_file_at(files, i)->path;
        if (manifest_ownership(folder->manifest, path) == OWNERSHIP_OWN && keep-- <= 0 &&
            !(named && file_is_same(named, path)))
            TRY(manifest_remove(folder->manifest, path));
    }
    return NULL;
}

static Error *write_checkpoint(Results *results, Simulation *simulation, CheckpointDraft *draft)
{
    const Folder *folder = results->folder;
    g_autofree char *path = output_path(folder->path, FILE_CHECKPOINT, simulation->step);
    TRY(checkpoint_write_partial(path, simulation, draft));
    TRY(ON_ROOT(plan_world(folder->plan),
                manifest_publish(folder->manifest, path, RECORD_CONTENT)));
    results->last.checkpoint = simulation->step;
    return ON_ROOT(plan_world(folder->plan), sync_manifest(folder));
}

Error *results_add_checkpoint(Results *results, Simulation *simulation, CheckpointDraft *draft)
{
    const Folder *folder = results->folder;
    TRY(results_finish_series(results));
    TRY(ON_ROOT(plan_world(folder->plan), output_files_visit(folder->path, sync_if_new, results)));
    TRY(write_checkpoint(results, simulation, draft));
    return ON_ROOT(plan_world(folder->plan), remove_old_checkpoints(folder));
}

/* The failure may be that the folder itself was moved or removed. */
Error *results_rescue(Results *results, Simulation *simulation, CheckpointDraft *draft)
{
    const Folder *folder = results->folder;
    error_free(results_finish_series(results));
    TRY(ON_ROOT(plan_world(folder->plan), folder_create(folder->path)));
    error_free(
        ON_ROOT(plan_world(folder->plan), output_files_visit(folder->path, sync_if_new, results)));
    return write_checkpoint(results, simulation, draft);
}

void results_clear(Results *results)
{
    histories_destroy(&results->histories);
    series_clear(&results->series);
    surface_series_clear(&results->surfaces);
    folder_lock_release(&results->lock);
}
