#include "lbm3d/lbm/sponge.h"
#include "lbm3d/grid/orientation.h"

#include <math.h>

/* Sound that crosses the layer once is weakened by e to this power. */
static const double ABSORPTION = 2.5;

Box sponge_box(const LatticeOptions *options, int face)
{
    return box_face(&options->layout.whole, face, (int)lround(options->sponge[face]));
}

static FieldShape memory_shape(const LatticeOptions *options, int face)
{
    const Box layer = sponge_box(options, face), own = box_clip(&layer, &options->layout.patch);
    return lattice_box_shape(options, &own, FLUID_MOMENTS, PRECISION_FP64);
}

static bool is_empty(const FieldShape *shape)
{
    return !shape->cells[0] || !shape->cells[1] || !shape->cells[2];
}

double sponge_bytes(const LatticeOptions *options, int face)
{
    const FieldShape shape = memory_shape(options, face);
    return is_empty(&shape) ? 0 : field_bytes(&shape);
}

Error *sponge_create(const LatticeOptions *options, int face, const Field *lattice, Sponge *sponge)
{
    const FieldShape shape = memory_shape(options, face);
    *sponge = (Sponge){.kernels = lattice_kernels(options)};
    if (is_empty(&shape))
        return NULL;
    TRY(field_create(options->device, &shape, &sponge->memory));
    for (int axis = 0; axis < 3; axis++)
        sponge->offset += (shape.first[axis] - lattice->shape.first[axis]) *
                          lattice->view.stride[axis] *
                          (ptrdiff_t)precision_bytes(options->precision);

    const Box layer = sponge_box(options, face);
    const Orientation orientation = options->layout.orientation;
    const int normal = face / 2, axis = orientation.storage_axis[normal];
    const double thickness = layer.cells[normal];
    const double into = shape.first[axis] - layer.first[normal] + 0.5;
    /* The memory must outlast the pulses that the layer and the box can hold. */
    const double remembered = fmax(8 * thickness, options->layout.whole.cells[normal] / 2.0);
    sponge->args = (SpongeArgs){
        .memory = sponge->memory.view,
        .axis = axis,
        .thickness = thickness,
        .depth = face % 2 ? into : thickness - into,
        .depth_step = face % 2 ? 1 : -1,
        .strength = 3 * ABSORPTION * SOUND_SPEED / thickness,
        .forgetting = SOUND_SPEED / remembered,
    };
    for (int user_axis = 0; user_axis < 3; user_axis++)
        sponge->args.user_axis[orientation.storage_axis[user_axis]] = user_axis;
    return NULL;
}

void sponge_destroy(Sponge *sponge)
{
    field_destroy(&sponge->memory);
}

static void launch(const Sponge *sponge, SpongeArgs args, const Field *lattice, Stream stream)
{
    if (!sponge->memory.buffer.data)
        return;
    args.field = lattice->view;
    args.field.data = (char *)args.field.data + sponge->offset;
    sponge->kernels->sponge(args.memory.cells, &args, stream);
}

void sponge_start(const Sponge *sponge, const Field *lattice, const Quantiser *quantiser)
{
    SpongeArgs args = sponge->args;
    args.quantiser = *quantiser;
    args.strength = 0;
    args.forgetting = 1;
    launch(sponge, args, lattice, NULL);
}

void sponge_apply(const Sponge *sponge, const Field *lattice, const Quantiser *quantiser,
                  uint32_t seed, Stream stream)
{
    SpongeArgs args = sponge->args;
    args.quantiser = *quantiser;
    args.seed = field_seed(&sponge->memory, seed);
    launch(sponge, args, lattice, stream);
}
