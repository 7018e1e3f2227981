#include "lbm3d/lbm/moment_conversion.h"

static bool needs_room(const LatticeOptions *options)
{
    return options->precision == PRECISION_Q16;
}

static FieldShape unpacked_shape(const LatticeOptions *options)
{
    return halo_field_shape(&options->layout, MOMENTS, precision_unpacked(options->precision));
}

double conversion_bytes(const LatticeOptions *options)
{
    const FieldShape shape = unpacked_shape(options);
    return needs_room(options) ? field_bytes(&shape) + halo_bytes(&options->layout, &shape) : 0;
}

Error *conversion_reserve(Lattice *lattice)
{
    const LatticeOptions *options = &lattice->options;
    const FieldShape shape = unpacked_shape(options);
    if (!needs_room(options))
        return NULL;
    TRY(field_create(options->device, &shape, &lattice->unpacked));
    return halo_create(&options->layout, &lattice->unpacked, &lattice->unpacked_halo);
}

void conversion_release(Lattice *lattice)
{
    field_destroy(&lattice->unpacked);
    gather_scatter_destroy(&lattice->unpacked_halo);
    lattice->unpacked_halo = (GatherScatter){0};
}

/* Turns `now` into the form that `kernels` work on. */
static void convert(Lattice *lattice, const LatticeKernels *kernels)
{
    const LatticeKernels *own = lattice_own_kernels(&lattice->options);
    if (kernels == lattice->kernels)
        return;
    const Field before = lattice->now;
    if (needs_room(&lattice->options)) {
        const GatherScatter halo = lattice->halo;
        lattice->now = lattice->unpacked;
        lattice->unpacked = before;
        lattice->halo = lattice->unpacked_halo;
        lattice->unpacked_halo = halo;
    }
    const FieldView after = lattice->now.view;
    if (kernels == own)
        own->state.from_moments(view_launch(&after).at,
                                &(ConvertArgs){after, before.view, lattice->quantiser}, NULL);
    else
        own->state.to_moments(view_launch(&after).at,
                              &(ConvertArgs){before.view, after, lattice->quantiser}, NULL);
    lattice->kernels = kernels;
    lattice_fill_solid_slot(lattice);
}

void conversion_to_moments(Lattice *lattice)
{
    const LatticeOptions *options = &lattice->options;
    convert(lattice, lattice_kernels(options->device->is_gpu, SCHEME_MOMENTS,
                                     precision_unpacked(options->precision)));
}

void conversion_back(Lattice *lattice)
{
    convert(lattice, lattice_own_kernels(&lattice->options));
}

void conversion_release_packed(Lattice *lattice)
{
    field_destroy(&lattice->unpacked);
}

Error *conversion_restore_packed(Lattice *lattice)
{
    const FieldShape shape = lattice_field_shape(&lattice->options);
    return needs_room(&lattice->options)
               ? field_create(lattice->options.device, &shape, &lattice->unpacked)
               : NULL;
}
