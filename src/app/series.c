#include "series.h"
#include "listing.h"

#include "lbm3d/base/vector.h"

/* The cells whose centres lie in the box, or if none does, the one that holds its middle. */
static Error *narrow(const OutputBox *box, const Domain *domain, int axis, Box *region)
{
    const double slack = 1e-6, cells = domain->cells[axis];
    const double low = (box->min[axis] - domain->origin[axis]) / domain->spacing;
    const double high = (box->max[axis] - domain->origin[axis]) / domain->spacing;
    if (low > high)
        return error_in_setting("output.box.max", "is below output.box.min along %c; swap them",
                                AXIS_NAMES[axis]);
    if (high < -slack || low > cells + slack)
        return error_in_setting(
            "output.box", "lies outside the domain, whose %c runs from %g to %g; move it inside",
            AXIS_NAMES[axis], domain->origin[axis],
            domain->origin[axis] + domain_side(domain, axis));
    double first = fmax(ceil(low - 0.5 - slack), 0),
           last = fmin(floor(high - 0.5 + slack), cells - 1);
    if (first > last)
        first = last = fmin(fmax(floor((low + high) / 2 + slack), 0), cells - 1);
    region->first[axis] = (int)first;
    region->cells[axis] = (int)(last - first) + 1;
    return NULL;
}

Error *series_region(const OutputOptions *options, const Domain *domain, Box *region)
{
    *region = box_whole(domain->cells);
    for (int axis = 0; axis < 3; axis++) {
        if (options->box.given)
            TRY(narrow(&options->box, domain, axis, region));
        region->stride[axis] = (int)options->stride;
        region->cells[axis] = pieces(region->cells[axis], region->stride[axis]);
    }
    return NULL;
}

Series series_start(const char *folder, unsigned fields, const Box *region)
{
    return (Series){.folder = folder, .fields = fields, .region = *region};
}

void series_clear(Series *series)
{
    snapshot_writer_clear(&series->writer);
    xdmf_clear(&series->index);
}

static void add_to_index(Series *series, const char *path, const Snapshot *snapshot)
{
    g_autofree char *name = g_path_get_basename(path);
    xdmf_add(&series->index, &(XdmfEntry){snapshot->time, name, &snapshot->part, snapshot->arrays,
                                          snapshot->count});
}

Error *series_recover(Series *series, const Domain *domain, const char *path, Log *log)
{
    Snapshot snapshot = {0};
    g_autoptr(Error) damage = snapshot_of_file(path, &snapshot);
    if (damage) {
        log_warning(log, "%s is damaged, and is left out of the series: %s", path, damage->message);
        return NULL;
    }
    for (int axis = 0; axis < 3; axis++)
        if (snapshot.domain_cells[axis] != domain->cells[axis])
            return error_new(STATUS_INPUT,
                             "%s is of a run on another grid; choose another --output", path);
    add_to_index(series, path, &snapshot);
    return NULL;
}

Error *series_write_index(Series *series)
{
    g_autofree char *path = listing_path(series->folder, FILE_INDEX, 0);
    return xdmf_write(&series->index, path);
}

Error *series_add(Series *series, Flow *flow)
{
    if (!series->fields)
        return NULL;
    TRY(series_finish(series));
    g_autofree char *path = listing_path(series->folder, FILE_FIELDS, flow->step);
    series->writer.snapshot = snapshot_of_flow(flow, series->fields, &series->region);
    TRY(snapshot_begin(&series->writer, path, flow, &series->region));
    series->pending = true;
    return series_poll(series);
}

Error *series_poll(Series *series)
{
    return snapshot_is_being_written(&series->writer) ? NULL : series_finish(series);
}

Error *series_finish(Series *series)
{
    const World *world = series->writer.file.world;
    g_autofree char *path = g_strdup(series->writer.file.path);
    if (!series->pending)
        return NULL;
    series->pending = false;
    TRY(snapshot_finish(&series->writer));
    if (world_is_root(world))
        add_to_index(series, path, &series->writer.snapshot);
    return world_agree(world, world_is_root(world) ? series_write_index(series) : NULL);
}
