#include "lbm3d/lbm/fluid.h"
#include "lbm3d/base/vector.h"

#include "kernels/transport/arguments.h"

FluidView fluid_box_view(const Lattice *lattice, const Box *box)
{
    const StepPhysics *physics = &lattice->options.physics;
    FluidView fluid = {.field = lattice_stored_view(lattice, &lattice->now, box),
                       .quantiser = lattice->quantiser};
    for (int axis = 0; axis < 3; axis++) {
        fluid.storage_axis[axis] = lattice->options.layout.orientation.storage_axis[axis];
        fluid.half_acceleration[axis] = physics->acceleration[axis] / 2;
        fluid.half_buoyancy[axis] = physics->buoyancy[axis] / 2;
    }
    if (vector_length(physics->buoyancy) > 0) {
        const Field temperature = field_component(&lattice->scalars->field, FIRST_SCALAR);
        fluid.temperature = lattice_stored_view(lattice, &temperature, box);
    }
    return fluid;
}

FluidView fluid_view(const Lattice *lattice)
{
    return fluid_box_view(lattice, &lattice->options.layout.patch);
}

Error *fluid_set(Lattice *lattice, const Box *box, const FluidCell *values)
{
    const size_t bytes = (size_t)box_volume(box) * sizeof *values;
    TRY(device_copy(lattice->options.device, lattice->staging.data, values, bytes));
    SetArgs args = {fluid_view(lattice), .values = lattice->staging.data};
    args.fluid.field = lattice_box_view(lattice, &lattice->now, box);
    lattice->kernels->state.set(box->cells, &args, NULL);
    return NULL;
}

static Error *set_all(Lattice *lattice, const FluidCell *value, SetArgs *args)
{
    TRY(device_copy(lattice->options.device, lattice->staging.data, value, sizeof *value));
    args->fluid = fluid_view(lattice);
    args->values = lattice->staging.data;
    args->is_uniform = true;
    lattice->kernels->state.set(view_launch(&args->fluid.field).at, args, NULL);
    return NULL;
}

Error *fluid_fill(Lattice *lattice, const FluidCell *value)
{
    return set_all(lattice, value, &(SetArgs){0});
}

Error *fluid_rest_in_potential(Lattice *lattice, const Field *potential, double factor)
{
    return set_all(lattice, &(FluidCell){0},
                   &(SetArgs){.potential = potential->view, .density_per_potential = factor});
}

Error *fluid_finish_start(Lattice *lattice)
{
    const Voxels *voxels = lattice->options.layout.list ? NULL : lattice->options.voxels;
    lattice_fill_solid_slot(lattice);
    for (int64_t index = 0; voxels && index < box_chunk_count(&voxels->box, FLUID_CHUNK_CELLS);
         index++) {
        const Box chunk = box_chunk(&voxels->box, FLUID_CHUNK_CELLS, index);
        TRY(device_copy(lattice->options.device, lattice->staging.data,
                        voxels->body + box_index(&voxels->box, chunk.first),
                        (size_t)box_volume(&chunk) * sizeof *voxels->body));
        const SolidArgs args = {lattice_box_view(lattice, &lattice->now, &chunk),
                                lattice->staging.data, lattice->quantiser};
        lattice->kernels->state.solidify(chunk.cells, &args, NULL);
    }
    lattice_start_passes(lattice);
    return lattice_spread_solids(lattice);
}

static int queue_totals(const Lattice *lattice, const Box *box, G_GNUC_UNUSED const void *context)
{
    const FluidView fluid = fluid_box_view(lattice, box);
    return lattice->kernels->state.totals(view_launch(&fluid.field).at, &fluid,
                                          lattice->staging.data);
}

Error *fluid_totals(const Lattice *lattice, Tally *totals)
{
    return lattice_reduce_owned(lattice, &lattice->options.layout.whole, queue_totals, NULL,
                                totals);
}

static int queue_extremes(const Lattice *lattice, const Box *box, const void *with_stress)
{
    const StateKernels *kernels = &lattice->kernels->state;
    ExtremesArgs args = {lattice_stored_view(lattice, &lattice->now, box),
                         .quantiser = lattice->quantiser};
    for (int axis = 0; axis < 3; axis++)
        args.half_acceleration[axis] = (float)(lattice->stored_physics.acceleration[axis] / 2);
    return (*(const bool *)with_stress ? kernels->all_extremes : kernels->fluid_extremes)(
        view_launch(&args.field).at, &args, lattice->staging.data);
}

Error *fluid_extremes(const Lattice *lattice, bool with_stress, FluidExtremes *largest)
{
    Tally tally;
    TRY(lattice_reduce_owned(lattice, &lattice->options.layout.whole, queue_extremes, &with_stress,
                             &tally));
    *largest = (FluidExtremes){{[RANGE_DENSITY] = tally.max[LARGEST_DENSITY_EXCESS],
                                [RANGE_VELOCITY] = sqrt(tally.max[LARGEST_SPEED_SQUARED]),
                                [RANGE_STRESS] = tally.max[LARGEST_STRESS]}};
    return NULL;
}
