#include "lbm3d/physics/sponge.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/lbm/step.h"

#include <math.h>

/* Sound that crosses the layer once is weakened by a factor of exp(ABSORPTION). */
static const double ABSORPTION = 2.5;

typedef struct {
    int face;
    NamedField *means;
    Box cells; /* this rank's part of the layer */
    SpongeArgs args;
} Sponge;

/* The outermost cells at an interface are spoiled in every other step, and would spoil their means.
 */
Box sponge_box(const LatticeOptions *options, int face)
{
    const Box sound =
        box_grow(&options->layout.whole, options->layout.options.nesting.interfaces, -1);
    return box_face(&sound, face, (int)lround(options->sponge[face]));
}

static FieldSpec means_spec(const LatticeOptions *options, int face)
{
    static const Scaling scalings[FLUID_MOMENTS] = {SCALES_AS_PRESSURE, SCALES_AS_STORED_X,
                                                    SCALES_AS_STORED_Y, SCALES_AS_STORED_Z};
    FieldSpec spec = {.box = sponge_box(options, face),
                      FLUID_MOMENTS,
                      PRECISION_FP64,
                      .checkpointed = true,
                      scalings};
    g_snprintf(spec.name, sizeof spec.name, "sponge_%c_%s", AXIS_NAMES[face / 2],
               face % 2 ? "max" : "min");
    return spec;
}

static void declare(const LatticeOptions *options, FieldSpecs *fields)
{
    for (int face = 0; face < FACES; face++) {
        const FieldSpec spec = means_spec(options, face);
        if (box_volume(&spec.box) > 0)
            field_declare(fields, &spec);
    }
}

static void launch(const Sponge *sponge, SpongeArgs args, const Lattice *lattice,
                   const Field *states, Stream stream)
{
    args.quantiser = lattice->quantiser;
    args.field = lattice_stored_view(lattice, states, &sponge->cells);
    lattice_own_kernels(&lattice->options)->sources.sponge(args.memory.cells, &args, stream);
}

/* Takes the lattice's present state as the running means. */
static void start(void *self, const Lattice *lattice)
{
    const Sponge *sponge = self;
    SpongeArgs args = sponge->args;
    args.strength = 0;
    args.forgetting = 1;
    launch(sponge, args, lattice, &lattice->now, NULL);
}

static void queue(void *self, const StepContext *context, Stream stream)
{
    const Sponge *sponge = self;
    SpongeArgs args = sponge->args;
    args.seed = lattice_dither_seed(&sponge->means->field, context->step, sponge->face);
    launch(sponge, args, context->lattice, &context->lattice->next, stream);
}

static Sponge *sponge_new(const Lattice *lattice, int face, NamedField *means)
{
    const Layout *layout = &lattice->options.layout;
    const int *first = means->field.shape.first;
    const Box *layer = &means->spec.box;
    const int normal = face / 2, axis = layout->orientation.storage_axis[normal];
    const double thickness = layer->cells[normal];
    const double into = first[axis] - layer->first[normal] + 0.5;
    /* The means must outlast the pulses that the layer and the box can hold. */
    const double remembered = fmax(8 * thickness, layout->whole.cells[normal] / 2.0);
    Sponge *sponge = g_new(Sponge, 1);
    *sponge = (Sponge){face, means, box_clip(layer, &layout->patch),
                       .args = {
                           .memory = means->field.view,
                           .axis = axis,
                           .thickness = thickness,
                           .depth = face % 2 ? into : thickness - into,
                           .depth_step = face % 2 ? 1 : -1,
                           .strength = 3 * ABSORPTION * SOUND_SPEED / thickness,
                           .forgetting = SOUND_SPEED / remembered,
                       }};
    for (int stored = 0; stored < 3; stored++)
        sponge->args.user_axis[stored] = orientation_user_axis(&layout->orientation, stored);
    return sponge;
}

static Error *attach(Lattice *lattice)
{
    for (int face = 0; face < FACES; face++) {
        const FieldSpec spec = means_spec(&lattice->options, face);
        NamedField *means = field_set_find(&lattice->fields, spec.name);
        if (!means)
            continue;
        means->samples = 1;
        if (means->field.buffer.data)
            lattice_add_pass(lattice, &(Pass){PHASE_SOURCES, sponge_new(lattice, face, means),
                                              queue, start, g_free});
    }
    return NULL;
}

const PassType SPONGE_PASSES = {declare, attach};
