#include "lbm3d/lbm/transfer.h"

static void turn_moments(const Orientation *orientation, int stored[MOMENTS])
{
    for (int axis = 0; axis < 3; axis++) {
        const int stored_axis = orientation->storage_axis[axis];
        stored[M_X + axis] = M_X + stored_axis;
        stored[M_XX + axis] = M_XX + stored_axis;
        stored[M_YZ - axis] = M_YZ - stored_axis; /* the shear of the plane across the axis */
    }
}

static void turn_populations(const Orientation *orientation, int stored[POPULATIONS])
{
    for (int link = 0; link < LINKS; link++)
        stored[link] = orientation_link(orientation, link);
}

int transfer_components(const Lattice *lattice, const Field *field)
{
    return field == &lattice->now ? scheme_components(lattice->options.scheme)
                                  : field->shape.components;
}

static void launch(Lattice *lattice, const Field *field, const Box *box, bool into_field)
{
    const LatticeOptions *options = &lattice->options;
    StateTransferArgs args = {{lattice_box_view(lattice, field, box), lattice->staging.data,
                               into_field, transfer_components(lattice, field)},
                              .quantiser = lattice->quantiser};
    if (field != &lattice->now) {
        array_kernels(options->device->is_gpu, field->shape.precision)
            ->transfer(box->cells, &args.transfer, NULL);
        return;
    }
    for (int k = 0; k < args.transfer.components; k++)
        args.stored_number[k] = k;
    (options->scheme == SCHEME_MOMENTS ? turn_moments : turn_populations)(
        &lattice->options.layout.orientation, args.stored_number);
    lattice->kernels->state.transfer_states(box->cells, &args, NULL);
}

static size_t dense_bytes(const Lattice *lattice, const Field *field, const Box *box)
{
    return (size_t)box_volume(box) * (size_t)transfer_components(lattice, field) *
           precision_bytes(field->shape.precision);
}

Error *transfer_to_host(Lattice *lattice, const Field *field, const Box *box, void *values)
{
    launch(lattice, field, box, false);
    return device_copy(lattice->options.device, values, lattice->staging.data,
                       dense_bytes(lattice, field, box));
}

Error *transfer_from_host(Lattice *lattice, const Field *field, const Box *box, const void *values)
{
    TRY(device_copy(lattice->options.device, lattice->staging.data, values,
                    dense_bytes(lattice, field, box)));
    launch(lattice, field, box, true);
    return NULL;
}

void transfer_convert(Precision precision, int count, Scheme scheme, const void *cells,
                      void *converted)
{
    const LatticeKernels *kernels = lattice_kernels(false, SCHEME_POPULATIONS, precision);
    const bool from_moments = scheme == SCHEME_MOMENTS;
    const ConvertArgs args = {.states = {from_moments ? converted : (void *)cells,
                                         .stride = {0, POPULATIONS}, .component_stride = 1},
                              .moments = {from_moments ? (void *)cells : converted,
                                          .stride = {0, MOMENTS}, .component_stride = 1}};
    (from_moments ? kernels->state.from_moments : kernels->state.to_moments)((int[3]){1, count, 1},
                                                                             &args, NULL);
}
