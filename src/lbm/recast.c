#include "lbm3d/lbm/recast.h"

static bool needs_room(const LatticeOptions *options)
{
    return options->precision == PRECISION_Q16;
}

static FieldShape aside_shape(const LatticeOptions *options)
{
    return halo_field_shape(&options->partition, MOMENTS, precision_unpacked(options->precision));
}

double recast_bytes(const LatticeOptions *options)
{
    const FieldShape shape = aside_shape(options);
    return needs_room(options) ? field_bytes(&shape) + halo_bytes(&options->partition, &shape) : 0;
}

Error *recast_reserve(Lattice *lattice)
{
    const LatticeOptions *options = &lattice->options;
    const FieldShape shape = aside_shape(options);
    if (!needs_room(options))
        return NULL;
    TRY(field_create(options->device, &shape, &lattice->aside));
    return halo_create(&options->partition, &lattice->aside, &lattice->aside_halo);
}

void recast_release(Lattice *lattice)
{
    field_destroy(&lattice->aside);
    gather_scatter_destroy(&lattice->aside_halo);
    lattice->aside_halo = (GatherScatter){0};
}

/* Turns `now` into the form that `kernels` work on. */
static void recast(Lattice *lattice, const KernelTable *kernels)
{
    const KernelTable *own = lattice_kernels(&lattice->options);
    if (kernels == lattice->kernels)
        return;
    const Field before = lattice->now;
    if (needs_room(&lattice->options)) {
        const GatherScatter halo = lattice->halo;
        lattice->now = lattice->aside;
        lattice->aside = before;
        lattice->halo = lattice->aside_halo;
        lattice->aside_halo = halo;
    }
    const FieldView after = lattice->now.view;
    if (kernels == own)
        own->from_moments(after.cells, &(ConvertArgs){after, before.view, lattice->coding}, NULL);
    else
        own->to_moments(after.cells, &(ConvertArgs){before.view, after, lattice->coding}, NULL);
    lattice->kernels = lattice->boundary.kernels = kernels;
}

void recast_to_moments(Lattice *lattice)
{
    const LatticeOptions *options = &lattice->options;
    recast(lattice,
           options->device->kernels[SCHEME_MOMENTS][precision_unpacked(options->precision)]);
}

void recast_back(Lattice *lattice)
{
    recast(lattice, lattice_kernels(&lattice->options));
}

void recast_release_packed(Lattice *lattice)
{
    field_destroy(&lattice->aside);
}

Error *recast_restore_packed(Lattice *lattice)
{
    const FieldShape shape = lattice_field_shape(&lattice->options);
    return needs_room(&lattice->options)
               ? field_create(lattice->options.device, &shape, &lattice->aside)
               : NULL;
}
