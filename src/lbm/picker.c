#include "lbm3d/lbm/picker.h"

static size_t picked_bytes(const Picker *picker)
{
    return (size_t)picker->count * (size_t)picker->lattice->now.shape.components *
           precision_bytes(picker->lattice->options.precision);
}

double picker_device_bytes(const LatticeOptions *options)
{
    return GROUP_BYTES_PER_LINK +
           lattice_field_shape(options).components * (double)precision_bytes(options->precision);
}

double picker_host_bytes(const LatticeOptions *options)
{
    return picker_device_bytes(options) + (MOMENTS + FLUID_MOMENTS) * sizeof(double);
}

Error *picker_create(const Lattice *lattice, const GArray *cells, Picker *picker)
{
    const LatticeOptions *options = &lattice->options;
    const Box *own = &options->partition.own;
    const int components = lattice->now.shape.components;
    const FieldView view = lattice_box_view(lattice, &lattice->now, own);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    for (unsigned i = 0; i < cells->len; i++) {
        Cell cell = g_array_index(cells, Cell, i);
        if (!box_holds(own, cell.at))
            continue;
        for (int axis = 0; axis < 3; axis++)
            cell.at[axis] -= own->first[axis];
        const Link link = {view_offset(&view, cell), (int64_t)i * components, false};
        g_array_append_val(links, link);
    }
    *picker = (Picker){.lattice = lattice, .count = (int)cells->len};
    TRY(buffer_create(options->device, picked_bytes(picker), &picker->picked));
    const GatherScatterOptions plan = {options->partition.world, options->device,
                                       options->precision, components, .local = links};
    return gather_scatter_create(&plan, &picker->plan);
}

void picker_destroy(Picker *picker)
{
    gather_scatter_destroy(&picker->plan);
    buffer_destroy(&picker->picked);
}

Error *picker_read(Picker *picker, FluidCell *values)
{
    const Lattice *lattice = picker->lattice;
    const LatticeOptions *options = &lattice->options;
    gather_scatter_run(&picker->plan, field_items(&lattice->now), (Items){picker->picked.data, 1});
    g_autofree void *own = g_malloc(picked_bytes(picker));
    TRY(world_agree(options->partition.world,
                    device_copy(options->device, own, picker->picked.data, picked_bytes(picker))));
    g_autofree void *moments =
        g_malloc_n((size_t)picker->count, MOMENTS * precision_bytes(options->precision));
    const ConvertArgs args = {
        {own, .stride = {0, lattice->now.shape.components}, .component_stride = 1},
        {moments, .stride = {0, MOMENTS}, .component_stride = 1},
        lattice->coding};
    device_host_kernels(options->scheme, options->precision)
        ->to_moments((int[3]){1, picker->count, 1}, &args, NULL);
    const int numbers = picker->count * FLUID_MOMENTS;
    g_autofree double *states = g_new0(double, numbers);
    for (int i = 0; i < numbers; i++)
        states[i] = precision_read(options->precision, moments,
                                   (int64_t)(i / FLUID_MOMENTS) * MOMENTS + i % FLUID_MOMENTS);
    world_sum(options->partition.world, states, numbers);

    for (int i = 0; i < picker->count; i++) {
        const double *state = states + (ptrdiff_t)i * FLUID_MOMENTS;
        values[i].density_excess = state[M_RHO];
        for (int axis = 0; axis < 3; axis++)
            values[i].velocity[axis] = state[M_X + lattice->orientation.storage_axis[axis]] -
                                       options->physics.acceleration[axis] / 2;
    }
    return NULL;
}
