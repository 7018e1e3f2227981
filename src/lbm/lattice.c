#include "lbm3d/lbm/lattice.h"
#include "slabs.h"
#include "stored_physics.h"

#include "lbm3d/lbm/fluid_census.h"
#include "lbm3d/parallel/reduction.h"

static const uint64_t NO_FAULTS[2] = {NO_FAULT, NO_FAULT};

FieldShape lattice_field_shape(const LatticeOptions *options)
{
    const int packing = options->precision == PRECISION_Q16 ? 2 : 1;
    return halo_field_shape(&options->layout, scheme_components(options->scheme) / packing,
                            options->precision);
}

static size_t staging_bytes(const LatticeOptions *options)
{
    const double cells = MIN(box_volume(&options->layout.patch), FLUID_CHUNK_CELLS);
    size_t cell_bytes =
        (size_t)scheme_components(options->scheme) * precision_bytes(options->precision);
    for (int i = 0; i < options->fields.count; i++) {
        const FieldSpec *spec = &options->fields.specs[i];
        cell_bytes = MAX(cell_bytes, (size_t)spec->components * precision_bytes(spec->precision));
    }
    return MAX((size_t)cells * cell_bytes, REDUCTION_BYTES);
}

/* The ghost behind a pressure face is made from the whole of the cell in front. */
static HaloChoice crossing_populations(unsigned pressure_faces)
{
    HaloChoice choice = {.whole_faces = pressure_faces};
    for (int face = 0; face < FACES; face++)
        choice.components[face] = face_links(face);
    return choice;
}

double lattice_state_bytes(const LatticeOptions *options)
{
    const FieldShape shape = lattice_field_shape(options);
    return options->one_copy ? slabs_state_bytes(&shape) : 2 * field_bytes(&shape);
}

double lattice_bytes(const LatticeOptions *options)
{
    const FieldShape shape = lattice_field_shape(options);
    double bytes = lattice_state_bytes(options) + halo_bytes(&options->layout, &shape) +
                   field_set_bytes(&options->fields, &options->layout) +
                   fluid_census_bytes(options) +
                   (double)(staging_bytes(options) + sizeof NO_FAULTS) +
                   rheology_varies(&options->rheology) * (double)sizeof(RheologyTables);
    if (options->layout.list)
        bytes += cell_list_bytes(options->layout.list);
    const HaloChoice crossing = crossing_populations(0);
    if (options->scheme == SCHEME_POPULATIONS)
        bytes += halo_choice_bytes(&options->layout, &shape, &crossing);
    return bytes;
}

/* A device that fails here fails again when the host next waits for it. */
static void upload_rheology(Lattice *lattice)
{
    g_autofree RheologyTables *tables = g_new(RheologyTables, 1);
    rheology_tabulate(&lattice->options.rheology, &lattice->options.physics, tables);
    error_free(
        device_copy(lattice->options.device, lattice->rheology.data, tables, sizeof *tables));
    lattice->stored_physics.rheology = lattice->rheology.data;
}

void lattice_set_physics(Lattice *lattice, const StepPhysics *physics, const double ranges[RANGES])
{
    LatticeOptions *options = &lattice->options;
    options->physics = *physics;
    for (int kind = 0; kind < RANGES; kind++)
        options->ranges[kind] = ranges[kind];
    lattice->stored_physics = stored_physics_of(options);
    if (lattice->rheology.data)
        upload_rheology(lattice);
    stored_uniform_velocities(options, lattice->uniform_velocity);
    lattice->quantiser = quantiser_for(ranges, (uint64_t *)lattice->fault.data + 1);
    graph_cache_clear(&lattice->graphs);
}

/* A march starts at a multiple of DEVICE_ALIGNMENT in a row, so it takes in the hollows' ends. */
static GArray *find_marched(const Lattice *lattice)
{
    enum { ALIGNED_CELLS = DEVICE_ALIGNMENT / sizeof(float) };
    const Layout *layout = &lattice->options.layout;
    const Box patch = lattice_stored_box(lattice, &layout->patch);
    g_autoptr(GArray) boxes =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Box)), &patch, 1);
    for (int child = 0; child < layout->options.nesting.children; child++) {
        const Box hollow = nesting_hollow(&layout->options, child),
                  own = box_clip(&hollow, &layout->patch);
        Box skipped = lattice_stored_box(lattice, &own);
        const int end = skipped.first[0] + skipped.cells[0];
        skipped =
            box_grow(&skipped, 1U << X_MAX, end == patch.cells[0] ? 0 : -(end % ALIGNED_CELLS));
        if (box_volume(&skipped) > 0)
            boxes_subtract(boxes, &skipped);
    }
    GArray *marched = g_array_new(FALSE, FALSE, sizeof(MarchedBox));
    for (guint i = 0; i < boxes->len; i++) {
        MarchedBox part = {.cells = g_array_index(boxes, Box, i)};
        if (layout->options.nesting.children)
            part.depth =
                tiling_depth(lattice->options.device, lattice->tiling.kernel, part.cells.cells);
        g_array_append_val(marched, part);
    }
    return marched;
}

static void destroy_pass(void *element)
{
    const Pass *pass = element;
    pass->destroy(pass->self);
}

Error *lattice_create_states(Lattice *lattice)
{
    const FieldShape shape = lattice_field_shape(&lattice->options);
    if (lattice->options.one_copy)
        return slabs_create_states(lattice->options.device, &shape, &lattice->now, &lattice->next,
                                   &lattice->aside);
    TRY(field_create(lattice->options.device, &shape, &lattice->now));
    return field_create(lattice->options.device, &shape, &lattice->next);
}

Error *lattice_create(const LatticeOptions *options, Lattice *lattice)
{
    const Device *device = options->device;
    const FieldShape shape = lattice_field_shape(options);
    *lattice = (Lattice){.options = *options,
                         .kernels = lattice_own_kernels(options),
                         .graphs = {.device = device},
                         .passes = g_array_new(FALSE, FALSE, sizeof(Pass)),
                         .exchanged_faces = halo_faces(&options->layout)};
    g_array_set_clear_func(lattice->passes, destroy_pass);
    TRY(buffer_upload(device, NO_FAULTS, sizeof NO_FAULTS, &lattice->fault));
    if (rheology_varies(&options->rheology))
        TRY(buffer_create(device, sizeof(RheologyTables), &lattice->rheology));
    lattice_set_physics(lattice, &options->physics, options->ranges);
    TRY(fluid_census_create(options, &lattice->census));
    const Nesting *nesting = &options->layout.options.nesting;
    lattice->tiling = tiling_choose(device, &lattice->kernels->bulk, &shape,
                                    lattice->census.data || nesting->level || nesting->children);
    const int slab[3] = {shape.cells[0], shape.cells[1], slab_planes(&shape)};
    if (options->one_copy)
        lattice->tiling.depth = tiling_slab_depth(device, lattice->tiling.kernel, slab);
    lattice->marched = find_marched(lattice);
    TRY(lattice_create_states(lattice));
    TRY(halo_create(&options->layout, &lattice->now, &lattice->halo));
    const HaloChoice crossing = crossing_populations(lattice->stored_physics.pressure_faces);
    if (options->scheme == SCHEME_POPULATIONS)
        TRY(halo_create_chosen(&options->layout, &lattice->now, &crossing, &lattice->crossing));
    TRY(field_set_create(&options->fields, &options->layout, device, &lattice->fields));
    for (int i = 0; i < lattice->fields.count; i++)
        if (lattice->fields.fields[i].spec.is_stepped)
            lattice->scalars = &lattice->fields.fields[i];
    lattice->interior_stream = stream_create(device, false);
    lattice->halo_stream = stream_create(device, true);
    return buffer_create(device, staging_bytes(options), &lattice->staging);
}

void lattice_destroy(Lattice *lattice)
{
    field_destroy(&lattice->now);
    field_destroy(&lattice->next);
    field_destroy(&lattice->aside);
    gather_scatter_destroy(&lattice->halo);
    gather_scatter_destroy(&lattice->crossing);
    field_destroy(&lattice->unpacked);
    gather_scatter_destroy(&lattice->unpacked_halo);
    graph_cache_clear(&lattice->graphs);
    g_clear_pointer(&lattice->passes, g_array_unref);
    g_clear_pointer(&lattice->marched, g_array_unref);
    field_set_destroy(&lattice->fields);
    stream_destroy(lattice->options.device, lattice->interior_stream);
    stream_destroy(lattice->options.device, lattice->halo_stream);
    buffer_destroy(&lattice->staging);
    buffer_destroy(&lattice->fault);
    buffer_destroy(&lattice->rheology);
    buffer_destroy(&lattice->census);
}

void lattice_add_pass(Lattice *lattice, const Pass *pass)
{
    g_array_append_vals(lattice->passes, pass, 1);
}

void lattice_start_passes(const Lattice *lattice)
{
    for (unsigned i = 0; i < lattice->passes->len; i++) {
        const Pass *pass = &g_array_index(lattice->passes, Pass, i);
        if (pass->start)
            pass->start(pass->self, lattice);
    }
}

void lattice_release_spare(Lattice *lattice)
{
    field_destroy(&lattice->next);
}

Error *lattice_restore_spare(Lattice *lattice)
{
    TRY(field_create(lattice->options.device, &lattice->now.shape, &lattice->next));
    return lattice_spread_solids(lattice);
}

static Error *copy_field(const Field *from, const Field *to)
{
    return device_copy(from->buffer.device, to->buffer.data, from->buffer.data,
                       (size_t)field_bytes(&from->shape));
}

Error *lattice_save(Lattice *lattice)
{
    TRY(copy_field(&lattice->now, &lattice->next));
    return lattice->scalars ? copy_field(&lattice->scalars->field, &lattice->scalars->next) : NULL;
}

void lattice_swap(Lattice *lattice)
{
    field_swap(&lattice->now, &lattice->next);
    if (lattice->scalars)
        field_swap(&lattice->scalars->field, &lattice->scalars->next);
}

void lattice_fill_solid_slot(const Lattice *lattice)
{
    const SolidArgs args = {
        {lattice->now.view.data, .component_stride = SLOT_BLOCK}, NULL, lattice->quantiser};
    if (lattice->options.layout.list)
        lattice->kernels->state.solidify((int[3]){1, 1, 1}, &args, NULL);
}

Error *lattice_spread_solids(Lattice *lattice)
{
    return lattice->cut_masks.data || lattice->census.data
               ? copy_field(&lattice->now, &lattice->next)
               : NULL;
}
