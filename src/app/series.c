#include "series.h"
#include "listing.h"

#include "lbm3d/io/files.h"
#include "lbm3d/io/grid_file.h"
#include "lbm3d/io/grid_reader.h"
#include "lbm3d/io/xdmf.h"

#include <string.h>

static const ArraySpec ARRAYS[OUTPUT_FIELDS] = {
    [OUTPUT_VELOCITY] = {.name = "velocity", .components = 3},
    [OUTPUT_PRESSURE] = {.name = "pressure", .components = 1}};

Series series_start(const char *folder, unsigned fields, Precision precision)
{
    Series series = {.folder = folder, .index = g_string_new(NULL)};
    for (OutputField field = 0; field < OUTPUT_FIELDS; field++)
        if (fields & 1U << field) {
            series.contents[series.array_count] = field;
            series.arrays[series.array_count] = ARRAYS[field];
            series.arrays[series.array_count++].precision = precision;
        }
    return series;
}

void series_clear(Series *series)
{
    if (series->index)
        g_string_free(series->index, TRUE);
}

static Error *describe_file(const char *path, XdmfEntry *entry, ArraySpec arrays[OUTPUT_FIELDS],
                            int cells[3])
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    for (OutputField field = 0; field < OUTPUT_FIELDS; field++)
        if (grid_reader_has(&reader, ARRAYS[field].name)) {
            arrays[entry->array_count] = ARRAYS[field];
            TRY(grid_reader_describe(&reader, &arrays[entry->array_count++], cells));
        }
    return grid_reader_attribute(&reader, &(Attribute){"time", ATTRIBUTE_NUMBER, &entry->time, 1});
}

Error *series_recover(Series *series, const Domain *domain, const char *path, Log *log)
{
    g_autofree char *name = g_path_get_basename(path);
    ArraySpec arrays[OUTPUT_FIELDS];
    XdmfEntry entry = {.file = name, .domain = domain, .arrays = arrays};
    int cells[3] = {0};
    g_autoptr(Error) damage = describe_file(path, &entry, arrays, cells);
    if (damage)
        log_warning(log, "%s is damaged, and is left out of the series: %s", path, damage->message);
    else if (memcmp(cells, domain->cells, sizeof cells) == 0)
        xdmf_describe(series->index, &entry);
    else
        return error_new(STATUS_INPUT, "%s is of a run on another grid; choose another --output",
                         path);
    return NULL;
}

Error *series_write_index(const Series *series)
{
    g_autofree char *path = listing_path(series->folder, FILE_INDEX, 0);
    return series->index->len ? xdmf_write(path, series->index) : file_remove(path);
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

static Error *write_fields(const Series *series, Flow *flow)
{
    const World *world = flow_plan_world(flow->plan);
    Domain domain = flow->plan->domain;
    double time = flow_plan_time(flow->plan, flow->step);
    const Attribute attributes[] = {
        {"step", ATTRIBUTE_INTEGER, &flow->step, 1},
        {"time", ATTRIBUTE_NUMBER, &time, 1},
        {"origin", ATTRIBUTE_NUMBER, domain.origin, 3},
        {"spacing", ATTRIBUTE_NUMBER, &domain.spacing, 1},
    };
    const GridLayout layout = {domain.cells, series->arrays, series->array_count, attributes,
                               G_N_ELEMENTS(attributes)};
    const Box whole = box_whole(domain.cells);
    g_autofree char *path = listing_path(series->folder, FILE_FIELDS, flow->step);
    g_auto(GridFile) file = {0};
    TRY(grid_file_create(world, path, &layout, &file));
    TRY(world_agree(world, flow_visit(flow, &whole, write_chunk, &(Writing){series, &file})));
    TRY(grid_file_close(&file, false));
    return grid_file_publish(&file);
}

Error *series_add(Series *series, Flow *flow)
{
    if (series->array_count == 0)
        return NULL;
    const World *world = flow_plan_world(flow->plan);
    g_autofree char *name = listing_path("", FILE_FIELDS, flow->step);
    TRY(write_fields(series, flow));

    const XdmfEntry entry = {flow_plan_time(flow->plan, flow->step), name, &flow->plan->domain,
                             series->arrays, series->array_count};
    xdmf_describe(series->index, &entry);
    return world_agree(world, world_is_root(world) ? series_write_index(series) : NULL);
}
