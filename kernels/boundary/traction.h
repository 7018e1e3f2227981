/* The pressure and the shear on a wall. With no slip, both come from the density and the velocity
 * along the wall's normal, since the stored stress vanishes at tau = 1. */
#pragma once

#include "kernels/boundary/wall_model.h"

/* Blends the density excess `fitted` with the one that a slipping wall's links bear. The cell's own
 * density is no guide there, since it holds a part of the normal stress. The links hold a little
 * too, so the result is limited to the sample's total pressure. */
KERNEL_RARE real modelled_density_excess(const BoundaryArgs *args, const WallStencil *stencil,
                                         const WallSample *sample, real fitted)
{
    const Site site = site_of_stencil(args, stencil);
    LinkPopulations links;
    site_link_populations(&site, &links);
    const WallSources sources = site_model_walls(&site, stencil, *sample, ~0U, &links);
    if (!(sources.unit_thrust > 0))
        return fitted;
    const real borne = sources.thrust / sources.unit_thrust;
    const real dynamic = REAL(1.5) * real_dot(sample->velocity, sample->velocity);
    return fitted +
           sample->share * (sample->density_excess + (borne < dynamic ? borne : dynamic) - fitted);
}

/* Gives the density excess at a stencil's wall, and the shear on that wall in lattice units: the
 * wall model's for its share, and the viscosity's for the rest. */
KERNEL_INLINE real wall_traction(const BoundaryArgs *args, const WallStencil *stencil,
                                 real shear[3])
{
    const StepPhysics *physics = &args->step.physics;
    const WallSample sample = wall_sample(args, stencil);
    real excess = 0, slope[3] = {0};
    for (int i = 0; i < stencil->taps; i++) {
        const Tap *tap = &args->stencils.taps[stencil->first_tap + i];
        real moments[MOMENTS];
        tap_moments(args, tap, moments);
        /* With rho u_n^2 / 2, the pressure is nearly linear up to a stagnation point. */
        const real across = real_dot(moments + M_X, sample.normal);
        excess += tap->pressure * (moments[M_RHO] + REAL(1.5) * across * across);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            slope[axis] +=
                tap->shear * (moments[M_X + axis] - REAL(physics->acceleration[axis] / 2) -
                              sample.wall_velocity[axis]);
    }
    /* Fluid that turns with a wall does not shear it. */
    const Pose *pose = stencil_pose(args, stencil);
    for (int k = 0; pose && k < 9; k++)
        slope[k / 3] -= pose->velocity.gradient[k / 3][k % 3] * sample.normal[k % 3];
    remove_normal_part(sample.normal, slope);
    /* A resolved wall's first cell has the eddy viscosity C^2 |du/dy| too. */
    const real viscosity =
        physics_viscosity(physics, real_dot(slope, slope)) +
        REAL(physics->smagorinsky * physics->smagorinsky) * REAL_SQRT(real_dot(slope, slope));
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        shear[axis] = (1 + sample.density_excess) *
                      ((1 - sample.share) * viscosity * slope[axis] +
                       sample.share * sample.friction * sample.speed * sample.along[axis]);
    return sample.share > 0 ? modelled_density_excess(args, stencil, &sample, excess) : excess;
}

/* Adds the present traction of one stencil to its running means. y+ is that of a point half a cell
 * from the wall. */
KERNEL_INLINE void average_traction(const TractionArgs *args, Cell place)
{
    const int index = list_index(place);
    if (index >= args->count)
        return;
    real shear[3];
    const real excess = wall_traction(&args->boundary, &args->boundary.stencils.all[index], shear);
    const double size = REAL_SQRT(real_dot(shear, shear)), unit_stress = 3 * args->scale.pressure;
    double now[TRACTION_COMPONENTS];
    now[TRACTION_PRESSURE] = args->scale.pressure_offset + args->scale.pressure * excess;
    for (int axis = 0; axis < 3; axis++)
        now[TRACTION_SHEAR + axis] = unit_stress * shear[args->storage_axis[axis]];
    now[TRACTION_Y_PLUS] = 1.5 * sqrt(size) / (args->boundary.step.physics.tau - 0.5);
    now[TRACTION_SHEAR_SIZE] = unit_stress * size;
    double *means = args->means + (ptrdiff_t)index * TRACTION_COMPONENTS;
    for (int k = 0; k < TRACTION_COMPONENTS; k++)
        means[k] = args->samples == 1 ? now[k] : means[k] + (now[k] - means[k]) / args->samples;
}
