#include "fluid_order.h"
#include "format.h"

#include "lbm3d/io/checksum.h"
#include "lbm3d/io/grid_reader.h"
#include "lbm3d/lbm/transfer.h"
#include "lbm3d/refinement/mass.h"
#include "lbm3d/simulation/adaptation.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

Error *checkpoint_damage(const char *path, const char *cause)
{
    return error_new(STATUS_INPUT, "%s is damaged, or is no checkpoint: %s", path, cause);
}

static Error *as_damage(const char *path, Error *error)
{
    if (!error || error->status != STATUS_INPUT)
        return error;
    g_autoptr(Error) cause = error;
    return checkpoint_damage(path, cause->message);
}

static bool is_past(const CheckpointHeader *header, int64_t tick)
{
    return tick >= -1 && tick <= checkpoint_tick(header);
}

static bool has_possible_halvings(const CheckpointHeader *header)
{
    const Halvings *halvings = &header->units.halvings;
    return halvings->count >= 0 && halvings->count <= MAX_HALVINGS && halvings->step >= 0 &&
           halvings->step <= header->step && halvings->tick_offset >= 0 &&
           halvings->tick_offset <= (halvings->step << halvings->count) - halvings->step;
}

/* HDF5's checksums catch damage to the header, but not an edit. */
static Error *check_ranges(const CheckpointHeader *header)
{
    const char *wrong = NULL;
    if (header->step < 0 || header->step > (int64_t)SCHEDULE_MAX_STEPS)
        wrong = "step";
    else if (!(header->units.time_step > 0 && isfinite(header->units.time_step) &&
               has_possible_halvings(header)))
        wrong = "time step";
    else if (header->finest_level < 0 || header->finest_level > MAX_LEVEL)
        wrong = "finest level";
    else if (header->collision < 0 || header->collision > COLLISION_BGK)
        wrong = "collision";
    else if (!is_past(header, header->steady_tick))
        wrong = "steady stop";
    else if (!is_past(header, header->average_last_tick) ||
             header->average_samples > header->step + 1)
        wrong = "averaging";
    return wrong ? error_new(STATUS_INPUT, "its %s is out of range", wrong) : NULL;
}

static bool is_readable(const CheckpointHeader *header)
{
    return header->version == CHECKPOINT_OF_BOX || header->version == CHECKPOINT_OF_FLUID;
}

static Error *read_header(const GridReader *reader, CheckpointHeader *header)
{
    Attribute attributes[CHECKPOINT_ATTRIBUTES];
    checkpoint_attributes(header, attributes);
    TRY(grid_reader_attribute(reader, &attributes[0]));
    if (!is_readable(header))
        return NULL;
    for (int i = 1; i < CHECKPOINT_ATTRIBUTES; i++)
        if (i < CHECKPOINT_OPTIONAL || grid_reader_has_attribute(reader, attributes[i].name))
            TRY(grid_reader_attribute(reader, &attributes[i]));
    if (!header->case_text || checksum_text(header->case_text) != header->case_checksum)
        return error_new(STATUS_INPUT, "its case does not match its checksum");
    TRY(check_ranges(header));

    ArraySpec states;
    checkpoint_array(header, STORED_STATES, &states);
    TRY(grid_reader_describe(reader, &states, header->domain.cells));
    header->precision = states.precision;
    if (header->version == CHECKPOINT_OF_BOX)
        return NULL;
    ArraySpec mask = FLUID_MASK;
    header->listed_cells = header->domain.cells[0];
    return grid_reader_describe(reader, &mask, header->domain.cells);
}

/* A file that cannot be read at all is not known to be damaged. */
static Error *open_checkpoint(const char *path, GridReader *reader, CheckpointHeader *header)
{
    *header = (CheckpointHeader){.permeability_sides = -1};
    if (access(path, R_OK))
        return error_new(errno == ENOENT ? STATUS_INPUT : STATUS_MACHINE, "cannot read %s: %s",
                         path, g_strerror(errno));
    g_autoptr(Error) failure = grid_reader_open(path, reader);
    if (reader->in_use)
        return error_new(STATUS_INPUT,
                         "%s is in use: another program has it open for writing; close it there, "
                         "or if that program has crashed, run h5clear -s on the file",
                         path);
    failure = failure ? failure : read_header(reader, header);
    header->damaged = failure != NULL;
    TRY(as_damage(path, g_steal_pointer(&failure)));
    if (is_readable(header))
        return NULL;
    return error_new(STATUS_INPUT,
                     "%s has format version %" PRId64
                     ", and this lbm3d reads versions %d and %d; %s",
                     path, header->version, CHECKPOINT_OF_BOX, CHECKPOINT_OF_FLUID,
                     header->version > CHECKPOINT_OF_FLUID ? "use a newer one"
                                                           : "no release wrote an earlier one");
}

Error *checkpoint_read_header(const char *path, CheckpointHeader *header)
{
    g_auto(GridReader) reader = {0};
    return open_checkpoint(path, &reader, header);
}

/* The ranks take the chunks in turn. */
static Error *sum_own_chunks(const World *world, const GridReader *reader, const ArraySpec *array,
                             uint64_t *checksum)
{
    const Box whole = box_whole(array->cells);
    g_autofree void *values = g_malloc_n(FLUID_CHUNK_CELLS, array_cell_bytes(array));
    for (int64_t index = world->rank; index < box_chunk_count(&whole, FLUID_CHUNK_CELLS);
         index += world->size) {
        const Box chunk = box_chunk(&whole, FLUID_CHUNK_CELLS, index);
        TRY(grid_reader_read(reader, array, &chunk, values));
        *checksum += checksum_cells(array, &whole, &chunk, values);
    }
    return NULL;
}

static Error *verify_array(const World *world, const GridReader *reader, const ArraySpec *array,
                           uint64_t expected)
{
    uint64_t checksum = 0;
    TRY(world_agree(world, sum_own_chunks(world, reader, array, &checksum)));
    world_sum_code(world, &checksum);
    return checksum == expected
               ? NULL
               : error_new(STATUS_INPUT, "its array %s does not match its checksum", array->name);
}

/* An array without a checksum is one that the user added. */
static Error *verify_other_array(const World *world, const GridReader *reader, const char *name)
{
    g_autofree char *label = g_strconcat(CHECKSUM_PREFIX, name, NULL);
    ArraySpec array = {.name = name, .is_mask = g_str_equal(name, FLUID_MASK.name)};
    uint64_t expected = 0;
    if (!grid_reader_has_attribute(reader, label))
        return NULL;
    TRY(world_agree(
        world, grid_reader_attribute(reader, &(Attribute){label, ATTRIBUTE_CODE, &expected, 1})));
    TRY(world_agree(world, grid_reader_describe(reader, &array, array.cells)));
    return verify_array(world, reader, &array, expected);
}

static Error *verify_arrays(const World *world, const GridReader *reader,
                            const CheckpointHeader *header)
{
    for (int stored = 0; stored < STORED_ARRAYS; stored++) {
        ArraySpec array;
        if (checkpoint_array(header, stored, &array))
            TRY(verify_array(world, reader, &array, header->checksums[stored]));
    }
    g_auto(GStrv) names = grid_reader_names(reader);
    for (char **name = names; *name; name++)
        TRY(verify_other_array(world, reader, *name));
    return NULL;
}

Error *checkpoint_verify(const World *world, const char *path, CheckpointHeader *header)
{
    g_auto(GridReader) reader = {0};
    Error *error = world_agree(world, open_checkpoint(path, &reader, header));
    header->damaged = world_any(world, header->damaged);
    TRY(error);
    error = verify_arrays(world, &reader, header);
    header->damaged = error != NULL;
    return as_damage(path, error);
}

static Error *read_attributes(const char *path, const Attribute *attributes, int count,
                              bool required)
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    for (int i = 0; i < count; i++)
        if (required || grid_reader_has_attribute(&reader, attributes[i].name))
            TRY(grid_reader_attribute(&reader, &attributes[i]));
    return NULL;
}

Error *checkpoint_read_attributes(const World *world, const char *path, const Attribute *attributes,
                                  int count)
{
    return world_agree(world, as_damage(path, read_attributes(path, attributes, count, true)));
}

static Error *read_table(const char *path, const CheckpointTable *table, bool *found)
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    ArraySpec stored = {.name = table->array.name};
    if (!grid_reader_has(&reader, stored.name))
        return NULL;
    TRY(grid_reader_describe(&reader, &stored, stored.cells));
    *found = stored.components == table->array.components &&
             cell_compare(stored.cells, table->array.cells) == 0;
    const Box whole = box_whole(stored.cells);
    return *found ? grid_reader_read(&reader, &table->array, &whole, table->values) : NULL;
}

Error *checkpoint_read_table(const World *world, const char *path, const CheckpointTable *table,
                             bool *found)
{
    *found = false;
    TRY(ON_ROOT(world, as_damage(path, read_table(path, table, found))));
    *found = world_any(world, *found);
    return NULL;
}

Error *checkpoint_read_optional_attributes(const World *world, const char *path,
                                           const Attribute *attributes, int count)
{
    return world_agree(world, as_damage(path, read_attributes(path, attributes, count, false)));
}

typedef struct {
    const GridReader *reader;
    const CheckpointHeader *header;
    const FluidOrder *order; /* if the file lists cells */
    int block;
    Lattice *lattice;
    bool drops_trace; /* of the cells' stresses */
} Loading;

/* The wall model would take a resolved wall's potential for a leak, and pour it into the fluid. */
static void drop_trace(Precision precision, int64_t cells, void *moments)
{
    for (int64_t first = 0; first < cells * MOMENTS; first += MOMENTS) {
        const double zz = -precision_read(precision, moments, first + M_XX) -
                          precision_read(precision, moments, first + M_YY);
        precision_write(precision, moments, first + M_ZZ, zz);
    }
}

/* Reads a chunk of this rank's cells of an array that covers `box` of the domain. */
static Error *read_chunk(const Loading *loading, const ArraySpec *array, const Box *box,
                         const Box *chunk, void *values)
{
    const Box place = box_within(chunk, box);
    if (!checkpoint_lists(loading->header, box))
        return grid_reader_read(loading->reader, array, &place, values);
    for (int z = 0; z < chunk->cells[2]; z++) { /* other ranks' rows lie between the planes */
        Box plane = *chunk;
        plane.first[2] += z;
        plane.cells[2] = 1;
        const Box span = fluid_order_span(loading->order, &plane);
        g_autofree void *listed = g_malloc_n((size_t)span.cells[0], array_cell_bytes(array));
        if (span.cells[0])
            TRY(grid_reader_read(loading->reader, array, &span, listed));
        fluid_order_unpack(loading->order, array, &plane, listed,
                           (char *)values +
                               (size_t)(z * box_volume(&plane)) * array_cell_bytes(array));
    }
    return NULL;
}

/* The array covers `box` of the domain. HDF5 converts it to the field's precision, and the cells'
 * states may be of the other scheme too. */
static Error *load_own_cells(const Loading *loading, ArraySpec array, const Box *box,
                             const Field *field)
{
    Lattice *lattice = loading->lattice;
    const Box own = box_clip(box, &lattice->options.layout.patch);
    if (box_volume(&own) == 0)
        return NULL;
    array.precision = precision_unpacked(field->shape.precision);
    g_autofree void *values = g_malloc_n(FLUID_CHUNK_CELLS, array_cell_bytes(&array));
    g_autofree void *converted =
        array.components == transfer_components(lattice, field)
            ? NULL
            : g_malloc_n(FLUID_CHUNK_CELLS, POPULATIONS * precision_bytes(array.precision));
    for (int64_t index = 0; index < box_chunk_count(&own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&own, FLUID_CHUNK_CELLS, index);
        TRY(read_chunk(loading, &array, box, &chunk, values));
        if (converted)
            transfer_convert(array.precision, (int)box_volume(&chunk),
                             checkpoint_scheme(loading->header), values, converted);
        if (loading->drops_trace && field == &lattice->now && !converted)
            drop_trace(array.precision, (int64_t)box_volume(&chunk), values);
        TRY(transfer_from_host(lattice, field, &chunk, converted ? converted : values));
    }
    return NULL;
}

/* A field that the file lacks, or holds over other cells, keeps its starting state. */
static Error *load_part(const Loading *loading, const NamedField *named, int index)
{
    const FieldSpec *spec = &named->spec;
    const FieldPart part = field_part(named, index);
    const StoredName name = checkpoint_array_name(loading->block, part.name);
    ArraySpec array = {.name = name.text, .components = part.components};
    if (!spec->checkpointed || named->samples == 0 || !grid_reader_has(loading->reader, name.text))
        return NULL;
    TRY(grid_reader_describe(loading->reader, &array, array.cells));
    if (cell_compare(array.cells, checkpoint_array_cells(loading->header, &spec->box).cells) != 0)
        return NULL;
    return load_own_cells(loading, array, &spec->box, &part.field);
}

static Error *load_block(const GridReader *reader, const CheckpointHeader *header,
                         const FluidOrder *order, int index, Block *block)
{
    Lattice *lattice = &block->lattice;
    const bool may_be_resolved =
        !header->walls_checksum ||
        header->resolved_level != block->plan->options->solver.resolved_level;
    const Loading loading = {reader,  header,
                             order,   index,
                             lattice, lattice->options.physics.wall_model && may_be_resolved};
    ArraySpec states;
    checkpoint_array(header, STORED_STATES, &states);
    const StoredName name = checkpoint_array_name(index, states.name);
    states.name = name.text;
    TRY(load_own_cells(&loading, states, &lattice->options.layout.whole, &lattice->now));
    mass_empty_hollows(lattice);
    TRY(fluid_finish_start(lattice));
    for (int i = 0; i < lattice->fields.count; i++)
        for (int k = 0; k < field_part_count(&lattice->fields.fields[i]); k++)
            TRY(load_part(&loading, &lattice->fields.fields[i], k));
    return NULL;
}

static Error *load(const char *path, const CheckpointHeader *header, const FluidOrder *order,
                   Simulation *simulation)
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    for (int i = 0; i < simulation->plan->block_count; i++)
        TRY(load_block(&reader, header, order, i, &simulation->blocks[i]));
    return NULL;
}

typedef struct {
    const char *path;
    const CheckpointHeader *header;
} CheckpointFile;

static Error *load_on_all_ranks(Simulation *simulation, const void *context)
{
    const CheckpointFile *file = context;
    const Plan *plan = simulation->plan;
    const int listed = file->header->listed_cells;
    if (listed && (listed != plan->solids.fluid_cells || plan->block_count > 1 ||
                   plan->domain.cells[0] > LIST_MAX_SIDE))
        return checkpoint_damage(file->path, "it lists other cells than the case has");
    g_auto(FluidOrder) order = listed ? fluid_order_find(plan) : (FluidOrder){0};
    return world_agree(plan_world(plan),
                       as_damage(file->path, load(file->path, file->header, &order, simulation)));
}

/* A checkpoint of q16 keeps its ranges until the run's next check, as an uninterrupted run does. */
Error *checkpoint_load(const char *path, const CheckpointHeader *header, Simulation *simulation)
{
    simulation->step = header->step;
    TRY(simulation_load_widening(simulation, load_on_all_ranks, &(CheckpointFile){path, header}));
    TRY(simulation_check_ranges_start(simulation, path));
    if (header->units.ranges[RANGE_VELOCITY] == 0)
        TRY(simulation_fit_ranges(simulation));
    simulation_fill_margins(simulation);
    return NULL;
}
