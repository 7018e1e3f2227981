#include "checkpoint.h"

#include "lbm3d/flow/averages.h"
#include "lbm3d/flow/permeability.h"
#include "lbm3d/flow/q16_ranges.h"
#include "lbm3d/io/checksum.h"
#include "lbm3d/io/grid_reader.h"
#include "lbm3d/lbm/transfer.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static Error *as_damage(const char *path, Error *error)
{
    if (!error || error->status != STATUS_INPUT)
        return error;
    g_autoptr(Error) cause = error;
    return error_new(STATUS_INPUT, "%s is damaged, or is no checkpoint: %s", path, cause->message);
}

static bool is_past(const CheckpointHeader *header, int64_t step)
{
    return step >= -1 && step <= header->step;
}

/* Its next look must lie ahead, or the run would never come to it. */
static bool measurement_is_in_range(const CheckpointHeader *header)
{
    const Measurement *measured = &header->measurement;
    bool sound = measured->axis >= -1 && measured->axis <= 2 &&
                 measured->convergence.samples >= 0 &&
                 measured->convergence.samples <= CONVERGENCE_MAX_SAMPLES;
    for (int axis = 0; axis < 3; axis++)
        sound &= is_past(header, measured->first_step[axis]) &&
                 is_past(header, measured->last_step[axis]);
    return sound && (measured->axis < 0 || measured->first_step[measured->axis] +
                                                   convergence_next_sample(&measured->convergence) >
                                               header->step);
}

/* HDF5's checksums catch damage to the header, but not an edit. */
static Error *check_ranges(const CheckpointHeader *header)
{
    const char *wrong = NULL;
    if (header->step < 0 || header->step > (int64_t)SCHEDULE_MAX_STEPS)
        wrong = "step";
    else if (!(header->units.time_step > 0 && isfinite(header->units.time_step)))
        wrong = "time step";
    else if (header->collision < 0 || header->collision > COLLISION_BGK)
        wrong = "collision";
    else if (!is_past(header, header->steady_step))
        wrong = "steady stop";
    else if (!is_past(header, header->average_last_step) ||
             header->average_samples > header->step + 1)
        wrong = "averaging";
    else if (header->permeability_sides >= 0 && !measurement_is_in_range(header))
        wrong = "measurement";
    return wrong ? error_new(STATUS_INPUT, "its %s is out of range", wrong) : NULL;
}

static Error *read_header(const GridReader *reader, CheckpointHeader *header)
{
    Attribute attributes[CHECKPOINT_MAX_ATTRIBUTES];
    Error *error = NULL;
    for (int i = 0; i < checkpoint_attributes(header, attributes) && !error &&
                    (i == 0 || header->version == CHECKPOINT_VERSION);
         i++)
        error = grid_reader_attribute(reader, &attributes[i]);
    if (error || header->version != CHECKPOINT_VERSION)
        return error;
    if (!header->case_text || checksum_text(header->case_text) != header->case_checksum)
        return error_new(STATUS_INPUT, "its case does not match its checksum");
    TRY(check_ranges(header));

    ArraySpec states;
    checkpoint_array(header, STORED_STATES, &states, &(Box){0});
    TRY(grid_reader_describe(reader, &states, header->domain.cells));
    header->precision = states.precision;
    return NULL;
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
    if (header->version == CHECKPOINT_VERSION)
        return NULL;
    return error_new(STATUS_INPUT,
                     "%s has format version %" PRId64 ", and this lbm3d reads version %d; %s", path,
                     header->version, CHECKPOINT_VERSION,
                     header->version > CHECKPOINT_VERSION ? "use a newer one"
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

static Error *verify_arrays(const World *world, const GridReader *reader,
                            const CheckpointHeader *header)
{
    for (StoredArray stored = 0; stored < STORED_ARRAYS; stored++) {
        ArraySpec array;
        uint64_t checksum = 0;
        if (!checkpoint_array(header, stored, &array, &(Box){0}))
            continue;
        TRY(world_agree(world, sum_own_chunks(world, reader, &array, &checksum)));
        world_sum_code(world, &checksum);
        if (checksum != header->checksums[stored])
            return error_new(STATUS_INPUT, "its array %s does not match its checksum", array.name);
    }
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

typedef struct {
    GridReader reader;
    const CheckpointHeader *header;
    Simulation *simulation;
    Steady *steady;
} Loading;

/* HDF5 converts to the field's precision. The cells may be of the other scheme too. */
static Error *load_own_cells(const Loading *loading, StoredArray stored)
{
    Lattice *lattice = &loading->simulation->lattice;
    const Field *field = checkpoint_field(loading->simulation, loading->steady, stored);
    ArraySpec array;
    Box box;
    checkpoint_array(loading->header, stored, &array, &box);
    const Box own = box_clip(&box, &lattice->options.layout.patch);
    array.precision = precision_unpacked(field->shape.precision);
    g_autofree void *values = g_malloc_n(FLUID_CHUNK_CELLS, array_cell_bytes(&array));
    g_autofree void *converted =
        array.components == transfer_components(lattice, field)
            ? NULL
            : g_malloc_n(FLUID_CHUNK_CELLS, POPULATIONS * precision_bytes(array.precision));
    for (int64_t index = 0; index < box_chunk_count(&own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&own, FLUID_CHUNK_CELLS, index),
                  place = box_within(&chunk, &box);
        TRY(grid_reader_read(&loading->reader, &array, &place, values));
        if (converted)
            transfer_convert(array.precision, (int)box_volume(&chunk),
                             checkpoint_scheme(loading->header), values, converted);
        TRY(transfer_from_host(lattice, field, &chunk, converted ? converted : values));
    }
    return NULL;
}

static Error *load_averages(const Loading *loading)
{
    const Attribute loads = checkpoint_mean_loads(loading->simulation);
    loading->simulation->averages.means.samples = loading->header->average_samples;
    loading->simulation->averages.last_step = loading->header->average_last_step;
    if (loads.count)
        TRY(grid_reader_attribute(&loading->reader, &loads));
    averages_recentre(loading->simulation, loading->header->torque_centre);
    return load_own_cells(loading, STORED_MEANS);
}

/* What the case has changed starts afresh. */
static Error *load(const char *path, const CheckpointHeader *header, Simulation *simulation,
                   Steady *steady)
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    const Loading loading = {reader, header, simulation, steady};
    simulation->step = header->step;
    TRY(load_own_cells(&loading, STORED_STATES));
    TRY(fluid_finish_start(&simulation->lattice));
    for (int face = 0; face < FACES; face++)
        if (sponge_box(&simulation->plan->lattice, face).cells[face / 2] ==
            header->sponge_cells[face])
            TRY(load_own_cells(&loading, STORED_SPONGES + face));
    if (checkpoint_averages_apply(header, simulation->plan))
        TRY(load_averages(&loading));
    if (!steady || !checkpoint_steady_applies(header, simulation->plan))
        return NULL;
    steady->remembered_step = header->steady_step;
    steady->change = header->steady_change;
    return load_own_cells(&loading, STORED_STEADY);
}

Error *checkpoint_load(const char *path, const CheckpointHeader *header, Simulation *simulation,
                       Steady *steady)
{
    if (header->permeability_sides >= 0)
        TRY(permeability_resume(simulation, &header->measurement, header->precision));
    TRY(world_agree(plan_world(simulation->plan),
                    as_damage(path, load(path, header, simulation, steady))));
    return q16_ranges_check_start(simulation, path);
}
