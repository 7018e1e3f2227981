#include "lbm3d/lbm/fluid.h"

static FluidView fluid_view(const Lattice *lattice, FieldView field)
{
    FluidView fluid = {.field = field, .quantiser = lattice->quantiser};
    for (int axis = 0; axis < 3; axis++) {
        fluid.storage_axis[axis] = lattice->options.layout.orientation.storage_axis[axis];
        fluid.half_acceleration[axis] = lattice->options.physics.acceleration[axis] / 2;
    }
    return fluid;
}

Error *fluid_set(Lattice *lattice, const Box *box, const FluidCell *values)
{
    const size_t bytes = (size_t)box_volume(box) * sizeof *values;
    TRY(device_copy(lattice->options.device, lattice->staging.data, values, bytes));
    const SetArgs args = {fluid_view(lattice, lattice_box_view(lattice, &lattice->now, box)),
                          lattice->staging.data};
    lattice->kernels->set(box->cells, &args, NULL);
    return NULL;
}

Error *fluid_finish_start(Lattice *lattice)
{
    const Voxels *voxels = lattice->options.voxels;
    for (int64_t index = 0; voxels && index < box_chunk_count(&voxels->box, FLUID_CHUNK_CELLS);
         index++) {
        const Box chunk = box_chunk(&voxels->box, FLUID_CHUNK_CELLS, index);
        TRY(device_copy(lattice->options.device, lattice->staging.data,
                        voxels->body + box_index(&voxels->box, chunk.first),
                        (size_t)box_volume(&chunk) * sizeof *voxels->body));
        const SolidArgs args = {lattice_box_view(lattice, &lattice->now, &chunk),
                                lattice->staging.data, lattice->quantiser};
        lattice->kernels->solidify(chunk.cells, &args, NULL);
    }
    fluid_start_sponges(lattice);
    return lattice_spread_solids(lattice);
}

void fluid_start_sponges(const Lattice *lattice)
{
    for (int face = 0; face < FACES; face++)
        sponge_start(&lattice->sponges[face], &lattice->now, &lattice->quantiser);
}

static AverageArgs average_args(const Lattice *lattice, const Means *means)
{
    return (AverageArgs){fluid_view(lattice, lattice->now.view), means->field.view,
                         (double)means->samples};
}

void fluid_average(const Lattice *lattice, Means *means)
{
    means->samples++;
    const AverageArgs args = average_args(lattice, means);
    lattice->kernels->average(args.means.cells, &args, NULL);
}

Error *fluid_sample(Lattice *lattice, const Box *box, const SampleRequest *request, void *values)
{
    SampleArgs args = {.state = average_args(lattice, request->means),
                       .boundary = lattice_boundary_args(lattice),
                       .quantity = request->quantity,
                       .scale = *request->scale,
                       .values = lattice->staging.data};
    for (int axis = 0; axis < 3; axis++) {
        args.first[axis] = box->first[axis] - lattice->options.layout.patch.first[axis];
        args.cells[axis] = box->cells[axis];
        args.stride[axis] = box->stride[axis];
    }
    lattice->kernels->sample(box->cells, &args, NULL);
    return device_copy(lattice->options.device, values, args.values,
                       (size_t)box_volume(box) *
                           quantity_bytes(request->quantity, lattice->options.precision));
}

Error *fluid_totals(Lattice *lattice, Tally *totals)
{
    const FluidView fluid = fluid_view(lattice, lattice->now.view);
    const int parts = lattice->kernels->totals(fluid.field.cells, &fluid, lattice->staging.data);
    return lattice_finish_reduction(lattice, parts, totals);
}

Error *fluid_change(Lattice *lattice, Field *remembered, Tally *change)
{
    const ChangeArgs args = {fluid_view(lattice, lattice->now.view), remembered->view};
    const int parts =
        lattice->kernels->change(args.fluid.field.cells, &args, lattice->staging.data);
    return lattice_finish_reduction(lattice, parts, change);
}
