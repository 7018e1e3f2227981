#include "checkpoint.h"

#include "lbm3d/flow/averages.h"
#include "lbm3d/io/checksum.h"
#include "lbm3d/io/files.h"
#include "lbm3d/io/grid_file.h"
#include "lbm3d/lbm/transfer.h"

#include <math.h>

static CheckpointHeader describe(const Simulation *simulation, const Steady *steady,
                                 const char *case_text)
{
    const Plan *plan = simulation->plan;
    const PermeabilityOptions *permeability = &plan->options->permeability;
    CheckpointHeader header = {
        .version = CHECKPOINT_VERSION,
        .step = simulation->step,
        .time = plan_time(plan, simulation->step),
        .domain = plan->domain,
        .units = {plan->units.time_step, plan->units.scale.pressure_offset},
        .density = plan->options->fluid.density,
        .physics = simulation->lattice.options.physics,
        .wall_faces = simulation->lattice.options.physics.wall_faces,
        .steady_step = steady ? steady->remembered_step : -1,
        .steady_change = steady ? steady->change : NAN,
        .geometry_checksum = plan->solids.checksum,
        .faces_checksum = checkpoint_faces_checksum(plan),
        .average_first_step = simulation->averages.means.samples ? averages_first_step(plan) : -1,
        .average_last_step = simulation->averages.last_step,
        .average_samples = simulation->averages.means.samples,
        .collision = plan->options->solver.collision,
        .permeability_sides = permeability->given ? (int)permeability->sides : -1,
        .measurement = simulation->measurement,
        .case_checksum = checksum_text(case_text),
        .case_text = (char *)case_text,
        .precision = precision_unpacked(plan->lattice.precision),
    };
    for (int face = 0; face < FACES; face++)
        header.sponge_cells[face] = sponge_box(&plan->lattice, face).cells[face / 2];
    for (int axis = 0; axis < 3; axis++)
        header.torque_centre[axis] = plan->options->reference.point[axis];
    return header;
}

typedef struct {
    const ArraySpec *array;
    const Box *box; /* of the domain, which the array covers */
    Lattice *lattice;
    const Field *field;
    uint64_t *checksum; /* of the cells that this rank has read */
} StoredField;

static Error *read_part(void *context, const Box *part, void *values)
{
    const StoredField *stored = context;
    const Box whole = box_whole(stored->box->cells), place = box_within(part, stored->box);
    TRY(transfer_to_host(stored->lattice, stored->field, part, values));
    *stored->checksum += checksum_cells(stored->array, &whole, &place, values);
    return NULL;
}

static Error *read_back(const World *world, const char *path)
{
    g_autofree char *partial = file_partial_path(path);
    g_auto(CheckpointHeader) header = {0};
    g_autoptr(Error) error = checkpoint_verify(world, partial, &header);
    return error ? error_new(STATUS_MACHINE, "the disk did not keep what was written: %s",
                             error->message)
                 : NULL;
}

Error *checkpoint_write_partial(const char *path, Simulation *simulation, Steady *steady,
                                const char *case_text, uint64_t lineage)
{
    const World *world = plan_world(simulation->plan);
    CheckpointHeader header = describe(simulation, steady, case_text);
    header.lineage = lineage;
    Attribute attributes[CHECKPOINT_MAX_ATTRIBUTES + 1];
    ArraySpec arrays[STORED_ARRAYS];
    GridContents contents = {header.domain.cells, arrays, 0, attributes,
                             checkpoint_attributes(&header, attributes)};
    if (header.average_samples && simulation->plan->solids.scene.count)
        attributes[contents.attribute_count++] = checkpoint_mean_loads(simulation);
    for (StoredArray stored = 0; stored < STORED_ARRAYS; stored++)
        contents.array_count +=
            checkpoint_array(&header, stored, &arrays[contents.array_count], &(Box){0});

    g_auto(GridFile) file = {0};
    TRY(grid_file_create(world, path, &contents, &file));
    for (StoredArray stored = 0; stored < STORED_ARRAYS; stored++) {
        ArraySpec array;
        Box box;
        if (!checkpoint_array(&header, stored, &array, &box))
            continue;
        StoredField field = {&array, &box, &simulation->lattice,
                             checkpoint_field(simulation, steady, stored),
                             &header.checksums[stored]};
        const SplitArray values = {box, simulation->lattice.options.layout.patch, FLUID_CHUNK_CELLS,
                                   read_part, &field};
        TRY(grid_file_write_split(&file, &array, &values));
        world_sum_code(world, &header.checksums[stored]);
    }
    TRY(grid_file_update(&file, &attributes[CHECKPOINT_CHECKSUMS]));
    TRY(grid_file_close(&file, true));
    TRY(read_back(world, path));
    grid_file_keep(&file);
    return NULL;
}
