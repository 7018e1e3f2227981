#include "lbm3d/lbm/lattice.h"
#include "lbm3d/lbm/fluid.h"

static const uint64_t NO_FAULT = INT64_MAX;

FieldShape lattice_field_shape(const LatticeOptions *options, int components)
{
    const Partition *partition = &options->partition;
    const Orientation orientation = orientation_choose(partition->whole.cells);
    FieldShape shape = {.components = components, .precision = options->precision};
    for (int axis = 0; axis < 3; axis++) {
        shape.cells[orientation.storage_axis[axis]] = partition->own.cells[axis];
        shape.wraps[orientation.storage_axis[axis]] = partition->wraps[axis];
    }
    return shape;
}

static size_t staging_bytes(const LatticeOptions *options)
{
    const double cells = MIN(box_volume(&options->partition.own), FLUID_CHUNK_CELLS);
    return MAX((size_t)cells * sizeof(FluidCell), TALLY_MAX_PARTS * sizeof(Tally));
}

double lattice_bytes(const LatticeOptions *options)
{
    const FieldShape shape = lattice_field_shape(options, MOMENTS);
    return 2 * field_bytes(&shape) + (double)(staging_bytes(options) + sizeof NO_FAULT);
}

static StepPhysics turn_physics(const LatticeOptions *options, const Orientation *orientation)
{
    const StepPhysics *user = &options->physics;
    StepPhysics stored = {.tau = user->tau};
    for (int axis = 0; axis < 3; axis++)
        stored.acceleration[orientation->storage_axis[axis]] = user->acceleration[axis];
    for (int face = 0; face < FACES; face++) {
        const int stored_face = orientation_face(orientation, face);
        if (user->wall_faces & options->partition.outer_faces & 1U << face)
            stored.wall_faces |= 1U << stored_face;
        for (int axis = 0; axis < 3; axis++)
            stored.wall_velocity[stored_face][orientation->storage_axis[axis]] =
                user->wall_velocity[face][axis];
    }
    return stored;
}

Error *lattice_create(const LatticeOptions *options, Lattice *lattice)
{
    const Device *device = options->device;
    const FieldShape shape = lattice_field_shape(options, MOMENTS);
    *lattice = (Lattice){.options = *options, .kernels = device->kernels[options->precision]};
    lattice->orientation = orientation_choose(options->partition.whole.cells);
    lattice->stored_physics = turn_physics(options, &lattice->orientation);
    lattice->tiling = tiling_choose(device, lattice->kernels, shape.cells);
    TRY(field_create(device, &shape, &lattice->now));
    TRY(field_create(device, &shape, &lattice->next));
    TRY(buffer_create(device, staging_bytes(options), &lattice->staging));
    TRY(buffer_create(device, sizeof NO_FAULT, &lattice->fault));
    return device_copy(device, lattice->fault.data, &NO_FAULT, sizeof NO_FAULT);
}

void lattice_destroy(Lattice *lattice)
{
    field_destroy(&lattice->now);
    field_destroy(&lattice->next);
    buffer_destroy(&lattice->staging);
    buffer_destroy(&lattice->fault);
}

StepArgs lattice_step_args(const Lattice *lattice)
{
    return (StepArgs){
        .from = lattice->now.view,
        .to = lattice->next.view.data,
        .physics = lattice->stored_physics,
        .depth = lattice->tiling.depth,
        .fault = lattice->fault.data,
    };
}

void lattice_swap(Lattice *lattice)
{
    const Field written = lattice->next;
    lattice->next = lattice->now;
    lattice->now = written;
}

static Error *read_fault(const Lattice *lattice, Fault *fault)
{
    const Partition *partition = &lattice->options.partition;
    uint64_t code = NO_FAULT;
    TRY(device_copy(lattice->options.device, &code, lattice->fault.data, sizeof code));
    *fault = (Fault){0};
    if (code == NO_FAULT)
        return NULL;

    const Box stored = box_whole(lattice->now.view.cells);
    const uint64_t cells = (uint64_t)box_volume(&stored);
    int cell[3];
    box_cell(&stored, (int64_t)(code % cells), cell);
    fault->steps = (int)(code / cells) + 1;
    for (int axis = 0; axis < 3; axis++)
        fault->cell[axis] =
            partition->own.first[axis] + cell[lattice->orientation.storage_axis[axis]];
    return NULL;
}

Error *lattice_advance(Lattice *lattice, int steps, Fault *fault)
{
    const uint64_t cells = (uint64_t)box_volume(&lattice->options.partition.own);
    for (int step = 0; step < steps; step++) {
        StepArgs args = lattice_step_args(lattice);
        args.fault_base = (uint64_t)step * cells;
        lattice->tiling.kernel->launch(&args);
        lattice_swap(lattice);
    }
    return read_fault(lattice, fault);
}
