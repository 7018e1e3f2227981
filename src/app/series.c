#include "series.h"
#include "folder.h"

#include "lbm3d/io/grid_file.h"
#include "lbm3d/io/xdmf.h"

Series series_start(const char *folder, unsigned fields, Precision precision)
{
    const ArraySpec all[OUTPUT_FIELDS] = {[OUTPUT_VELOCITY] = {"velocity", 3, precision},
                                          [OUTPUT_PRESSURE] = {"pressure", 1, precision}};
    Series series = {.folder = folder, .index = g_string_new(NULL)};
    for (OutputField field = 0; field < OUTPUT_FIELDS; field++)
        if (fields & 1U << field) {
            series.contents[series.array_count] = field;
            series.arrays[series.array_count++] = all[field];
        }
    return series;
}

void series_clear(Series *series)
{
    if (series->index)
        g_string_free(series->index, TRUE);
}

typedef struct {
    const Series *series;
    GridFile *file;
} Writing;

static Error *write_chunk(void *context, const Box *chunk, const Samples *samples)
{
    const Writing *writing = context;
    const Series *series = writing->series;
    for (int i = 0; i < series->array_count; i++)
        TRY(grid_file_write(writing->file, &series->arrays[i], chunk,
                            series->contents[i] == OUTPUT_VELOCITY ? samples->velocity
                                                                   : samples->pressure));
    return NULL;
}

static Error *write_fields(const Series *series, Flow *flow, const char *name)
{
    const World *world = flow_plan_world(flow->plan);
    const Domain *domain = &flow->plan->domain;
    const double time = flow_plan_time(flow->plan, flow->step);
    const Attribute attributes[] = {
        {"step", .integer = &flow->step},
        {"time", .numbers = &time, .count = 1},
        {"origin", .numbers = domain->origin, .count = 3},
        {"spacing", .numbers = &domain->spacing, .count = 1},
    };
    const GridLayout layout = {domain->cells, series->arrays, series->array_count, attributes,
                               G_N_ELEMENTS(attributes)};
    const Box whole = box_whole(domain->cells);
    g_autofree char *path = g_build_filename(series->folder, name, NULL);
    g_auto(GridFile) file = {0};
    TRY(grid_file_create(world, path, &layout, &file));
    TRY(world_agree(world, flow_visit(flow, &whole, write_chunk, &(Writing){series, &file})));
    return grid_file_finish(&file);
}

Error *series_add(Series *series, Flow *flow)
{
    if (series->array_count == 0)
        return NULL;
    const World *world = flow_plan_world(flow->plan);
    g_autofree char *name = folder_step_name(STEP_FIELDS, flow->step);
    TRY(write_fields(series, flow, name));

    const XdmfEntry entry = {flow_plan_time(flow->plan, flow->step), name, &flow->plan->domain,
                             series->arrays, series->array_count};
    xdmf_describe(series->index, &entry);
    g_autofree char *path = g_build_filename(series->folder, INDEX_FILE, NULL);
    return world_agree(world, world_is_root(world) ? xdmf_write(path, series->index) : NULL);
}
