#include "lbm3d/diagnostics/cell_sampler.h"

static size_t gathered_bytes(const CellSampler *sampler)
{
    return (size_t)sampler->count * (size_t)sampler->lattice->now.shape.components *
           precision_bytes(sampler->lattice->options.precision);
}

double cell_sampler_device_bytes(const LatticeOptions *options)
{
    return GROUP_BYTES_PER_ENTRY +
           lattice_field_shape(options).components * (double)precision_bytes(options->precision);
}

double cell_sampler_host_bytes(const LatticeOptions *options)
{
    return cell_sampler_device_bytes(options) + (MOMENTS + FLUID_MOMENTS) * sizeof(double);
}

Error *cell_sampler_create(const Lattice *lattice, const GArray *cells, CellSampler *sampler)
{
    const LatticeOptions *options = &lattice->options;
    const Box *patch = &options->layout.patch;
    const int components = lattice->now.shape.components;
    FieldView view = lattice_box_view(lattice, &lattice->now, patch);
    view.list.map = field_host_view(&lattice->now).list.map;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(GatherEntry));
    for (unsigned i = 0; i < cells->len; i++) {
        Cell cell = g_array_index(cells, Cell, i);
        if (!box_holds(patch, cell.at))
            continue;
        for (int axis = 0; axis < 3; axis++)
            cell.at[axis] -= patch->first[axis];
        const GatherEntry entry = {view_offset(&view, cell), (int64_t)i * components, false};
        g_array_append_val(entries, entry);
    }
    *sampler = (CellSampler){.lattice = lattice, .count = (int)cells->len};
    TRY(buffer_create(options->device, gathered_bytes(sampler), &sampler->gathered));
    const GatherScatterOptions plan = {options->layout.world, options->device, options->precision,
                                       components, .local = entries};
    return gather_scatter_create(&plan, &sampler->plan);
}

void cell_sampler_destroy(CellSampler *sampler)
{
    gather_scatter_destroy(&sampler->plan);
    buffer_destroy(&sampler->gathered);
}

Error *cell_sampler_read(CellSampler *sampler, FluidCell *values)
{
    const Lattice *lattice = sampler->lattice;
    const LatticeOptions *options = &lattice->options;
    gather_scatter_run(&sampler->plan, field_items(&lattice->now),
                       (Items){sampler->gathered.data, 1});
    g_autofree void *stored = g_malloc(gathered_bytes(sampler));
    TRY(world_agree(
        options->layout.world,
        device_copy(options->device, stored, sampler->gathered.data, gathered_bytes(sampler))));
    g_autofree void *moments =
        g_malloc_n((size_t)sampler->count, MOMENTS * precision_bytes(options->precision));
    const ConvertArgs args = {
        {stored, .stride = {0, lattice->now.shape.components}, .component_stride = 1},
        {moments, .stride = {0, MOMENTS}, .component_stride = 1},
        lattice->quantiser};
    lattice_kernels(false, options->scheme, options->precision)
        ->state.to_moments((int[3]){1, sampler->count, 1}, &args, NULL);
    const int numbers = sampler->count * FLUID_MOMENTS;
    g_autofree double *states = g_new0(double, numbers);
    for (int i = 0; i < numbers; i++)
        states[i] = precision_read(options->precision, moments,
                                   (int64_t)(i / FLUID_MOMENTS) * MOMENTS + i % FLUID_MOMENTS);
    world_sum(options->layout.world, states, numbers);

    for (int i = 0; i < sampler->count; i++) {
        const double *state = states + (ptrdiff_t)i * FLUID_MOMENTS;
        values[i].density_excess = state[M_RHO];
        for (int axis = 0; axis < 3; axis++)
            values[i].velocity[axis] =
                state[M_X + lattice->options.layout.orientation.storage_axis[axis]] -
                options->physics.acceleration[axis] / 2;
    }
    return NULL;
}
