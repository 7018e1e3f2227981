#include "checkpoint.h"

#include "lbm3d/io/checksum.h"
#include "lbm3d/io/files.h"
#include "lbm3d/io/grid_file.h"
#include "lbm3d/lbm/transfer.h"

#include <math.h>

static CheckpointHeader describe(const Flow *flow, const Steady *steady, const char *case_text)
{
    const FlowPlan *plan = flow->plan;
    return (CheckpointHeader){
        .version = CHECKPOINT_VERSION,
        .step = flow->step,
        .time = flow_plan_time(plan, flow->step),
        .domain = plan->domain,
        .units = {plan->units.time_step, plan->units.scale.pressure_offset},
        .density = plan->options->fluid.density,
        .physics = plan->lattice.physics,
        .wall_faces = plan->lattice.physics.wall_faces,
        .steady_step = steady ? steady->remembered_step : -1,
        .steady_change = steady ? steady->change : NAN,
        .case_checksum = checksum_text(case_text),
        .case_text = (char *)case_text,
        .precision = plan->lattice.precision,
    };
}

static Error *write_own_cells(GridFile *file, const ArraySpec *array, Lattice *lattice,
                              const Field *field, uint64_t *checksum)
{
    const Partition *partition = &lattice->options.partition;
    g_autofree void *values = g_malloc_n(FLUID_CHUNK_CELLS, array_cell_bytes(array));
    for (int64_t index = 0; index < box_chunk_count(&partition->own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&partition->own, FLUID_CHUNK_CELLS, index);
        TRY(transfer_to_host(lattice, field, &chunk, values));
        *checksum += checksum_cells(array, &partition->whole, &chunk, values);
        TRY(grid_file_write(file, array, &chunk, values));
    }
    return NULL;
}

static Error *read_back(const World *world, const char *path)
{
    g_autofree char *partial = file_partial_path(path);
    CheckpointHeader header;
    g_autoptr(Error) error = checkpoint_verify(world, partial, &header);
    return error ? error_new(STATUS_MACHINE, "the disk did not keep what was written: %s",
                             error->message)
                 : NULL;
}

Error *checkpoint_write(const char *path, Flow *flow, Steady *steady, const char *case_text,
                        uint64_t lineage)
{
    const World *world = flow_plan_world(flow->plan);
    CheckpointHeader header = describe(flow, steady, case_text);
    header.lineage = lineage;
    Attribute attributes[CHECKPOINT_ATTRIBUTES];
    ArraySpec arrays[STORED_ARRAYS];
    checkpoint_attributes(&header, attributes);
    const GridLayout layout = {header.domain.cells, arrays, checkpoint_arrays(&header, arrays),
                               attributes, CHECKPOINT_ATTRIBUTES};

    g_auto(GridFile) file = {0};
    TRY(grid_file_create(world, path, &layout, &file));
    const Field *fields[STORED_ARRAYS] = {&flow->lattice.now, steady ? &steady->remembered : NULL};
    for (int i = 0; i < STORED_ARRAYS && i < layout.array_count; i++) {
        TRY(world_agree(world, write_own_cells(&file, &arrays[i], &flow->lattice, fields[i],
                                               &header.checksums[i])));
        world_sum_code(world, &header.checksums[i]);
    }
    TRY(grid_file_update(&file, &attributes[CHECKPOINT_ATTRIBUTES - 1]));
    TRY(grid_file_close(&file, true));
    TRY(read_back(world, path));
    return grid_file_publish(&file);
}
