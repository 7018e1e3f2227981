#include "lbm3d/lbm/rescale.h"

#include "kernels/primitives/kernel_table.h"

#include <math.h>

/* Nearer than this to a tau of one, a collision leaves too little stress to recover the strain. */
static const double MIN_TAU_DISTANCE = 0.05;

/* The stress after collision is -2/3 (tau - 1) times the strain rate. The strain rate halves, and
 * so does tau - 1/2. Where the strain rate is lost the stress starts from zero, as a run's does. */
void rescale_halving_factors(double tau, double factors[RANGES])
{
    factors[RANGE_DENSITY] = 0.25;
    factors[RANGE_VELOCITY] = 0.5;
    factors[RANGE_STRESS] = fabs(tau - 1) < MIN_TAU_DISTANCE ? 0 : (tau - 1.5) / (tau - 1) / 4;
}

/* The stored velocity u + a/2 becomes u/2 + a/8, which is its half and this much more. */
static double lead_shift(double acceleration)
{
    return -acceleration / 8;
}

static void halve_field(const Lattice *lattice, const NamedField *named)
{
    const FieldSpec *spec = &named->spec;
    const ArrayKernels *kernels = array_kernels(lattice->options.device->is_gpu, spec->precision);
    for (int k = 0; k < spec->components; k++) {
        const Scaling scaling = spec->scalings[k];
        AffineArgs args = {field_component(&named->field, k).view,
                           scaling == SCALES_AS_PRESSURE ? 0.25 : 0.5, 0};
        if (scaling >= SCALES_AS_STORED_X)
            args.shift =
                lead_shift(lattice->options.physics.acceleration[scaling - SCALES_AS_STORED_X]);
        if (scaling != SCALES_NOT)
            kernels->affine(view_launch(&args.field).at, &args, NULL);
    }
}

/* `args` has its factors and shifts, and gets the rest here. */
static void rescale_cells(Lattice *lattice, RescaleArgs args, const StepPhysics *physics,
                          const double ranges[RANGES])
{
    args.field = lattice->now.view;
    args.before = lattice->quantiser;
    lattice_set_physics(lattice, physics, ranges);
    args.after = lattice->quantiser;
    lattice->kernels->state.rescale(view_launch(&args.field).at, &args, NULL);
}

void lattice_halve_time_step(Lattice *lattice, const StepPhysics *physics,
                             const double ranges[RANGES])
{
    for (int i = 0; i < lattice->fields.count; i++) {
        const NamedField *named = &lattice->fields.fields[i];
        if (named->spec.scalings && named->field.buffer.data)
            halve_field(lattice, named);
    }
    double factors[RANGES];
    rescale_halving_factors(lattice->stored_physics.tau, factors);
    RescaleArgs args = {.factor = {[M_RHO] = factors[RANGE_DENSITY]}};
    for (int axis = 0; axis < 3; axis++) {
        args.factor[M_X + axis] = factors[RANGE_VELOCITY];
        args.shift[M_X + axis] = lead_shift(lattice->stored_physics.acceleration[axis]);
        args.factor[M_XX + axis] = args.factor[M_XY + axis] = factors[RANGE_STRESS];
    }
    rescale_cells(lattice, args, physics, ranges);
}

static void store_again(Lattice *lattice, double density_shift, const double ranges[RANGES])
{
    RescaleArgs args = {.shift = {[M_RHO] = density_shift}};
    for (int k = 0; k < MOMENTS; k++)
        args.factor[k] = 1;
    rescale_cells(lattice, args, &lattice->options.physics, ranges);
}

void lattice_requantise(Lattice *lattice, const double ranges[RANGES])
{
    store_again(lattice, 0, ranges);
}

void lattice_shift_density(Lattice *lattice, double shift)
{
    store_again(lattice, shift, lattice->options.ranges);
}
