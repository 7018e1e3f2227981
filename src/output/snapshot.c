#include "lbm3d/output/snapshot.h"
#include "lbm3d/io/grid_reader.h"

/* A smaller snapshot is written at once. A larger one may take this share of the free memory. */
enum { MIN_COPY_BYTES = 8 << 20 };
static const double MAX_COPY_SHARE = 0.25;

static ArraySpec array_of(Quantity quantity, Precision precision)
{
    static const char *const names[QUANTITIES] = {
        "velocity", "pressure",      "vorticity",     "q_criterion",
        "solid",    "mean_velocity", "mean_pressure", "reynolds_stress"};
    return (ArraySpec){.name = names[quantity],
                       .components = quantity_components(quantity),
                       .precision = precision,
                       .is_mask = quantity == QUANTITY_SOLID};
}

/* The grid whose cells have their centres where those of the region do. */
static Domain domain_of_region(const Domain *domain, const Box *region)
{
    Domain part = {.spacing = domain->spacing * region->stride[0]};
    for (int axis = 0; axis < 3; axis++) {
        part.cells[axis] = region->cells[axis];
        part.origin[axis] =
            domain->origin[axis] +
            (region->first[axis] + (1 - region->stride[axis]) / 2.0) * domain->spacing;
    }
    return part;
}

enum { ATTRIBUTES = 4 };

static void list_attributes(Snapshot *snapshot, Attribute attributes[ATTRIBUTES])
{
    attributes[0] = (Attribute){"time", ATTRIBUTE_NUMBER, &snapshot->time, 1};
    attributes[1] = (Attribute){"origin", ATTRIBUTE_NUMBER, snapshot->part.origin, 3};
    attributes[2] = (Attribute){"spacing", ATTRIBUTE_NUMBER, &snapshot->part.spacing, 1};
    attributes[3] = (Attribute){"domain_cells", ATTRIBUTE_INTEGER, snapshot->domain_cells, 3};
}

Error *snapshot_of_file(const char *path, Snapshot *snapshot)
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++) {
        ArraySpec *array = &snapshot->arrays[snapshot->count];
        *array = array_of(quantity, PRECISION_FP32);
        if (!grid_reader_has(&reader, array->name))
            continue;
        TRY(grid_reader_describe(&reader, array, snapshot->part.cells));
        snapshot->count++;
    }
    Attribute attributes[ATTRIBUTES];
    list_attributes(snapshot, attributes);
    for (int i = 0; i < ATTRIBUTES; i++)
        TRY(grid_reader_attribute(&reader, &attributes[i]));
    return NULL;
}

Snapshot snapshot_of_flow(Simulation *simulation, unsigned fields, const Box *region)
{
    const Plan *plan = simulation->plan;
    const int *cells = plan->domain.cells;
    Snapshot snapshot = {plan_time(plan, simulation->step), domain_of_region(&plan->domain, region),
                         .domain_cells = {cells[0], cells[1], cells[2]}};
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++)
        if (fields & 1U << quantity || (quantity == QUANTITY_SOLID && plan->solids.scene.count) ||
            (quantity >= QUANTITY_MEAN_VELOCITY && quantities_have_means(simulation))) {
            snapshot.quantities[snapshot.count] = quantity;
            snapshot.arrays[snapshot.count++] =
                array_of(quantity, precision_unpacked(plan->lattice.precision));
        }
    return snapshot;
}

typedef struct {
    Simulation *simulation;
    Quantity quantity;
} FlowQuantity;

static Error *read_part(void *context, const Box *part, void *values)
{
    const FlowQuantity *source = context;
    return quantity_copy(source->simulation, source->quantity, part, values);
}

static Error *write_at_once(SnapshotWriter *writer, Simulation *simulation, const Box *region)
{
    const Snapshot *snapshot = &writer->snapshot;
    for (int i = 0; i < snapshot->count; i++) {
        const SplitArray values = {*region, simulation->plan->lattice.layout.patch,
                                   FLUID_CHUNK_CELLS, read_part,
                                   &(FlowQuantity){simulation, snapshot->quantities[i]}};
        TRY(grid_file_write_split(&writer->file, &snapshot->arrays[i], &values));
    }
    return NULL;
}

/* The memory is kept for the next snapshot, since pinning it is slow. */
static bool find_room(SnapshotWriter *writer, const Device *device, size_t bytes)
{
    if (bytes <= writer->copy_bytes)
        return true;
    buffer_destroy(&writer->copy);
    writer->copy_bytes = 0;
    if (bytes < MIN_COPY_BYTES || (double)bytes > MAX_COPY_SHARE * device_host_free_bytes())
        return false;
    g_autoptr(Error) shortage = buffer_create_pinned(device, bytes, &writer->copy);
    writer->copy_bytes = shortage ? 0 : bytes;
    return !shortage;
}

Error *snapshot_begin(SnapshotWriter *writer, const char *path, Simulation *simulation,
                      const Box *region)
{
    const World *world = plan_world(simulation->plan);
    Snapshot *snapshot = &writer->snapshot;
    Attribute attributes[1 + ATTRIBUTES] = {{"step", ATTRIBUTE_INTEGER, &simulation->step, 1}};
    list_attributes(snapshot, attributes + 1);
    const GridContents contents = {snapshot->part.cells, snapshot->arrays, snapshot->count,
                                   attributes, G_N_ELEMENTS(attributes)};
    TRY(simulation_fill_ghosts(simulation));
    TRY(grid_file_create(world, path, &contents, &writer->file));

    Delivery delivery = {&writer->file, snapshot->arrays, snapshot->count, box_whole(region->cells),
                         NULL};
    if (world->size > 1 || !find_room(writer, simulation->plan->lattice.device,
                                      delivery_offset(&delivery, snapshot->count)))
        return write_at_once(writer, simulation, region);
    for (int i = 0; i < snapshot->count; i++)
        TRY(quantity_copy(simulation, snapshot->quantities[i], region,
                          (char *)writer->copy.data + delivery_offset(&delivery, i)));
    delivery.values = writer->copy.data;
    background_start(&writer->background, &delivery);
    return NULL;
}

Error *snapshot_finish(SnapshotWriter *writer)
{
    g_auto(GridFile) file = {0};
    Error *failure = background_finish(&writer->background);
    file = writer->file;
    writer->file = (GridFile){0};
    TRY(failure);
    TRY(grid_file_close(&file, false));
    grid_file_keep(&file);
    return NULL;
}

void snapshot_writer_clear(SnapshotWriter *writer)
{
    error_free(background_finish(&writer->background));
    grid_file_clear(&writer->file);
    buffer_destroy(&writer->copy);
}
