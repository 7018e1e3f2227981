#include "lbm3d/lbm/lattice.h"
#include "lbm3d/lbm/fluid.h"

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
    const size_t cell_bytes = MAX(sizeof(FluidCell), MOMENTS * precision_bytes(options->precision));
    return MAX((size_t)cells * cell_bytes, TALLY_MAX_PARTS * sizeof(Tally));
}

double lattice_bytes(const LatticeOptions *options)
{
    const FieldShape shape = lattice_field_shape(options, MOMENTS);
    return 2 * field_bytes(&shape) + halo_bytes(&options->partition, &shape) +
           (double)(staging_bytes(options) + sizeof NO_FAULT);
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
    TRY(halo_create(&options->partition, &lattice->now, &lattice->halo));
    lattice->interior_stream = stream_create(device, false);
    lattice->halo_stream = stream_create(device, true);
    TRY(buffer_create(device, staging_bytes(options), &lattice->staging));
    TRY(buffer_create(device, sizeof NO_FAULT, &lattice->fault));
    return device_copy(device, lattice->fault.data, &(uint64_t){NO_FAULT}, sizeof NO_FAULT);
}

void lattice_destroy(Lattice *lattice)
{
    field_destroy(&lattice->now);
    field_destroy(&lattice->next);
    gather_scatter_destroy(&lattice->halo);
    stream_destroy(lattice->options.device, lattice->interior_stream);
    stream_destroy(lattice->options.device, lattice->halo_stream);
    buffer_destroy(&lattice->staging);
    buffer_destroy(&lattice->fault);
}

FieldView lattice_box_view(const Lattice *lattice, const Field *field, const Box *box)
{
    const FieldView *stored = &field->view;
    FieldView view = {.component_stride = stored->component_stride};
    ptrdiff_t offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t stride = stored->stride[lattice->orientation.storage_axis[axis]];
        offset += (box->first[axis] - lattice->options.partition.own.first[axis]) * stride;
        view.stride[axis] = box->stride[axis] * stride;
        view.cells[axis] = box->cells[axis];
    }
    view.data = (char *)stored->data + (size_t)offset * precision_bytes(field->shape.precision);
    return view;
}
