#include "lbm3d/diagnostics/cell_sampler.h"

#include <math.h>

static size_t gathered_bytes(const Field *field, int count)
{
    return (size_t)count * (size_t)field->shape.components *
           precision_bytes(field->shape.precision);
}

double cell_sampler_device_bytes(const LatticeOptions *options, int scalars)
{
    const double number = (double)precision_bytes(options->precision);
    const double of_scalars = GROUP_BYTES_PER_ENTRY + (FIRST_SCALAR + scalars + 1) * number;
    return GROUP_BYTES_PER_ENTRY + lattice_field_shape(options).components * number +
           (scalars ? of_scalars : 0);
}

double cell_sampler_host_bytes(const LatticeOptions *options, int scalars)
{
    return cell_sampler_device_bytes(options, scalars) +
           (MOMENTS + FLUID_MOMENTS) * sizeof(double) + sizeof(CellScalars);
}

static Error *plan_field(const Lattice *lattice, const Field *field, const GArray *cells,
                         FieldSampler *sampler)
{
    const LatticeOptions *options = &lattice->options;
    const Box *patch = &options->layout.patch;
    const int components = field->shape.components;
    FieldView view = lattice_box_view(lattice, field, patch);
    view.list.map = field_host_view(field).list.map;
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
    TRY(buffer_create(options->device, gathered_bytes(field, (int)cells->len), &sampler->gathered));
    const GatherScatterOptions plan = {options->layout.world, options->device,
                                       field->shape.precision, components, .local = entries};
    return gather_scatter_create(&plan, &sampler->plan);
}

Error *cell_sampler_create(const Lattice *lattice, const GArray *cells, CellSampler *sampler)
{
    *sampler = (CellSampler){.lattice = lattice, .count = (int)cells->len};
    TRY(plan_field(lattice, &lattice->now, cells, &sampler->states));
    return lattice->scalars
               ? plan_field(lattice, &lattice->scalars->field, cells, &sampler->scalars)
               : NULL;
}

void cell_sampler_destroy(CellSampler *sampler)
{
    gather_scatter_destroy(&sampler->states.plan);
    gather_scatter_destroy(&sampler->scalars.plan);
    buffer_destroy(&sampler->states.gathered);
    buffer_destroy(&sampler->scalars.gathered);
}

/* Collective. Copies this rank's listed cells of a field to the host. */
static Error *gather(const CellSampler *whole, FieldSampler *sampler, const Field *field,
                     void *stored)
{
    const LatticeOptions *options = &whole->lattice->options;
    gather_scatter_run(&sampler->plan, field_items(field), (Items){sampler->gathered.data, 1});
    return world_agree(options->layout.world,
                       device_copy(options->device, stored, sampler->gathered.data,
                                   gathered_bytes(field, whole->count)));
}

/* Also takes buoyancy's half step out of the cells' velocities. */
static Error *read_scalars(CellSampler *sampler, FluidCell *values, CellScalars *scalars)
{
    const LatticeOptions *options = &sampler->lattice->options;
    const Field *field = &sampler->lattice->scalars->field;
    const int components = field->shape.components;
    g_autofree void *stored = g_malloc0(gathered_bytes(field, sampler->count));
    TRY(gather(sampler, &sampler->scalars, field, stored));
    for (int i = 0; i < sampler->count; i++)
        for (int k = 0; k < MAX_SCALARS; k++)
            scalars[i].of[k] = FIRST_SCALAR + k < components
                                   ? precision_read(field->shape.precision, stored,
                                                    (int64_t)i * components + FIRST_SCALAR + k)
                                   : 0;
    world_sum(options->layout.world, (double *)scalars, sampler->count * MAX_SCALARS);
    for (int i = 0; i < sampler->count; i++)
        for (int axis = 0; axis < 3 && !isnan(scalars[i].of[0]); axis++)
            values[i].velocity[axis] -= options->physics.buoyancy[axis] / 2 * scalars[i].of[0];
    return NULL;
}

Error *cell_sampler_read(CellSampler *sampler, FluidCell *values, CellScalars *scalars)
{
    const Lattice *lattice = sampler->lattice;
    const LatticeOptions *options = &lattice->options;
    g_autofree void *stored = g_malloc(gathered_bytes(&lattice->now, sampler->count));
    TRY(gather(sampler, &sampler->states, &lattice->now, stored));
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
    return lattice->scalars ? read_scalars(sampler, values, scalars) : NULL;
}
