#include "checkpoint.h"

#include "lbm3d/io/checksum.h"
#include "lbm3d/io/grid_reader.h"
#include "lbm3d/lbm/transfer.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static Error *as_damage(const char *path, Error *error)
{
    if (!error || error->status != STATUS_INPUT)
        return error;
    g_autoptr(Error) cause = error;
    return error_new(STATUS_INPUT, "%s is damaged, or is no checkpoint: %s", path, cause->message);
}

static Error *read_header(const GridReader *reader, CheckpointHeader *header)
{
    Attribute attributes[CHECKPOINT_ATTRIBUTES];
    checkpoint_attributes(header, attributes);
    Error *error = NULL;
    for (int i = 0; i < CHECKPOINT_ATTRIBUTES && !error && header->version <= CHECKPOINT_VERSION;
         i++)
        error = grid_reader_attribute(reader, &attributes[i]);
    g_autofree char *case_text = g_steal_pointer(&header->case_text);
    if (error || header->version > CHECKPOINT_VERSION)
        return error;
    if (!case_text || checksum_text(case_text) != header->case_checksum)
        return error_new(STATUS_INPUT, "its case does not match its checksum");
    if (header->step < 0 || !(header->units.time_step > 0))
        return error_new(STATUS_INPUT, "its step or its time step is out of range");

    ArraySpec arrays[STORED_ARRAYS];
    checkpoint_arrays(header, arrays);
    TRY(grid_reader_describe(reader, &arrays[STORED_MOMENTS], header->domain.cells));
    header->precision = arrays[STORED_MOMENTS].precision;
    return NULL;
}

/* A file that cannot be read at all is not known to be damaged. */
static Error *open_checkpoint(const char *path, GridReader *reader, CheckpointHeader *header)
{
    *header = (CheckpointHeader){0};
    if (access(path, R_OK))
        return error_new(errno == ENOENT ? STATUS_INPUT : STATUS_MACHINE, "cannot read %s: %s",
                         path, g_strerror(errno));
    TRY(as_damage(path, grid_reader_open(path, reader)));
    TRY(as_damage(path, read_header(reader, header)));
    if (header->version > CHECKPOINT_VERSION)
        return error_new(STATUS_INPUT,
                         "%s has format version %" PRId64 ", and this lbm3d reads up to "
                         "%d; use a newer one",
                         path, header->version, CHECKPOINT_VERSION);
    return NULL;
}

/* The ranks take the chunks in turn. */
static Error *sum_own_chunks(const World *world, const GridReader *reader, const ArraySpec *array,
                             const Box *whole, uint64_t *checksum)
{
    g_autofree void *values = g_malloc_n(FLUID_CHUNK_CELLS, array_cell_bytes(array));
    for (int64_t index = world->rank; index < box_chunk_count(whole, FLUID_CHUNK_CELLS);
         index += world->size) {
        const Box chunk = box_chunk(whole, FLUID_CHUNK_CELLS, index);
        TRY(grid_reader_read(reader, array, &chunk, values));
        *checksum += checksum_cells(array, whole, &chunk, values);
    }
    return NULL;
}

Error *checkpoint_verify(const World *world, const char *path, CheckpointHeader *header)
{
    g_auto(GridReader) reader = {0};
    TRY(world_agree(world, open_checkpoint(path, &reader, header)));
    const Box whole = box_whole(header->domain.cells);
    ArraySpec arrays[STORED_ARRAYS];
    const int count = checkpoint_arrays(header, arrays);
    for (int i = 0; i < count; i++) {
        uint64_t checksum = 0;
        TRY(as_damage(path, world_agree(world, sum_own_chunks(world, &reader, &arrays[i], &whole,
                                                              &checksum))));
        world_sum_code(world, &checksum);
        if (checksum != header->checksums[i])
            return as_damage(path,
                             error_new(STATUS_INPUT, "its array %s does not match its checksum",
                                       arrays[i].name));
    }
    return NULL;
}

/* HDF5 converts to the field's precision. */
static Error *load_own_cells(const GridReader *reader, ArraySpec array, Lattice *lattice,
                             const Field *field)
{
    const Box *own = &lattice->options.partition.own;
    array.precision = field->shape.precision;
    g_autofree void *values = g_malloc_n(FLUID_CHUNK_CELLS, array_cell_bytes(&array));
    for (int64_t index = 0; index < box_chunk_count(own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(own, FLUID_CHUNK_CELLS, index);
        TRY(grid_reader_read(reader, &array, &chunk, values));
        TRY(transfer_from_host(lattice, field, &chunk, values));
    }
    return NULL;
}

static Error *load(const char *path, const CheckpointHeader *header, Flow *flow, Steady *steady)
{
    g_auto(GridReader) reader = {0};
    ArraySpec arrays[STORED_ARRAYS];
    checkpoint_arrays(header, arrays);
    TRY(grid_reader_open(path, &reader));
    flow->step = header->step;
    TRY(load_own_cells(&reader, arrays[STORED_MOMENTS], &flow->lattice, &flow->lattice.now));
    if (!steady || !checkpoint_steady_applies(header, flow->plan))
        return NULL;
    steady->remembered_step = header->steady_step;
    steady->change = header->steady_change;
    return load_own_cells(&reader, arrays[STORED_STEADY], &flow->lattice, &steady->remembered);
}

Error *checkpoint_load(const char *path, const CheckpointHeader *header, Flow *flow, Steady *steady)
{
    return world_agree(flow_plan_world(flow->plan),
                       as_damage(path, load(path, header, flow, steady)));
}
