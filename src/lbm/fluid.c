#include "lbm3d/lbm/fluid.h"

static FluidView fluid_view(const Lattice *lattice, FieldView field)
{
    FluidView fluid = {.field = field};
    for (int axis = 0; axis < 3; axis++) {
        fluid.storage_axis[axis] = lattice->orientation.storage_axis[axis];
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

Error *fluid_sample(Lattice *lattice, const Box *box, const SampleScale *scale, Samples *samples)
{
    const size_t bytes = (size_t)box_volume(box) * precision_bytes(lattice->options.precision);
    const SampleArgs args = {
        .fluid = fluid_view(lattice, lattice_box_view(lattice, &lattice->now, box)),
        .scale = *scale,
        .velocity = lattice->staging.data,
        .pressure = (char *)lattice->staging.data + 3 * bytes,
    };
    lattice->kernels->sample(box->cells, &args, NULL);
    TRY(device_copy(lattice->options.device, samples->velocity, args.velocity, 3 * bytes));
    return device_copy(lattice->options.device, samples->pressure, args.pressure, bytes);
}

/* Merges the parts that a reduction left in the staging buffer, and then the ranks. */
static Error *finish_reduction(const Lattice *lattice, int part_count, Tally *total)
{
    const World *world = lattice->options.partition.world;
    Tally parts[TALLY_MAX_PARTS];
    TRY(world_agree(world, device_copy(lattice->options.device, parts, lattice->staging.data,
                                       (size_t)part_count * sizeof *parts)));
    *total = (Tally){0};
    for (int part = 0; part < part_count; part++)
        tally_merge(total, &parts[part]);
    world_merge_tally(world, total);
    return NULL;
}

Error *fluid_totals(Lattice *lattice, Tally *totals)
{
    const FluidView fluid = fluid_view(lattice, lattice->now.view);
    const int parts = lattice->kernels->totals(fluid.field.cells, &fluid, lattice->staging.data);
    return finish_reduction(lattice, parts, totals);
}

Error *fluid_change(Lattice *lattice, Field *remembered, Tally *change)
{
    const ChangeArgs args = {fluid_view(lattice, lattice->now.view), remembered->view};
    const int parts =
        lattice->kernels->change(args.fluid.field.cells, &args, lattice->staging.data);
    return finish_reduction(lattice, parts, change);
}
