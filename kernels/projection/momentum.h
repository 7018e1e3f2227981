/* The acceleration that the pressure must balance, and the state that follows from that pressure:
 *
 *   a = -(u . grad) u + nu lap u + g
 *
 * A starting field may slip along a wall, and the resulting shear would last only a few steps. So
 * at the start the differences for a are taken between fluid cells alone. */
#pragma once

#include "kernels/boundary/gradient.h"
#include "kernels/projection/projection.h"

/* The faces with a velocity behind them: another cell's, a mirror image, or the cell's own. */
KERNEL_INLINE unsigned volume_sees(const Volume *volume)
{
    return volume->inner | volume->args->flat_faces |
           (volume->site.faces & volume->physics->slip_faces);
}

/* One component of the velocity behind a face, less the cell's own. */
KERNEL_INLINE real velocity_rise(const Volume *volume, int face, int axis)
{
    return volume_behind(volume, face, M_X + axis) - *volume_own(volume, M_X + axis);
}

/* A cell's site with its cut links, which are searched for only if a face is not an inner one. */
KERNEL_INLINE Site volume_site(const Volume *volume)
{
    return volume->inner == ALL_FACES ? volume->site
                                      : site_find(&volume->args->boundary, volume->site.cell);
}

/* Writes nu lap u to a cell's components M_VISCOUS; at the start, NaN if a neighbour is lacking. */
KERNEL_INLINE void viscous_cell(const PressureArgs *args, Cell cell)
{
    Volume volume;
    if (!volume_at(args, cell, &volume))
        return;
    const Site site = volume_site(&volume);
    double laplacian[3];
    site_laplacian(&site, laplacian);
    const double viscosity =
        args->at_start && volume_sees(&volume) != ALL_FACES ? NAN : (volume.physics->tau - 0.5) / 3;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        *volume_own(&volume, M_VISCOUS + axis) = REAL(viscosity * laplacian[axis]);
}

/* One component of nu lap u. A cell that lacks the term takes the mean of its neighbours', which is
 * exact in a pipe. */
KERNEL_INLINE real viscous_term(const Volume *volume, int axis)
{
    const real own = *volume_own(volume, M_VISCOUS + axis);
    if (!isnan(own))
        return own;
    real sum = 0, count = 0;
    for (int face = 0; face < FACES; face++) {
        const real other = volume_behind(volume, face, M_VISCOUS + axis);
        if (volume->inner & 1U << face && !isnan(other)) {
            sum += other;
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

/* Writes the density times the acceleration a to a cell's components M_VECTOR. */
KERNEL_INLINE void load_acceleration_cell(const PressureArgs *args, Cell cell)
{
    Volume volume;
    if (!volume_at(args, cell, &volume))
        return;
    const unsigned seen = volume_sees(&volume);
    real acceleration[3];
    UNROLL
    for (int a = 0; a < 3; a++) {
        acceleration[a] = viscous_term(&volume, a) + REAL(volume.physics->acceleration[a]) +
                          volume_buoyancy(&volume, a);
        UNROLL
        for (int b = 0; b < 3; b++) {
            const bool low = seen & 1U << 2 * b, high = seen & 2U << 2 * b;
            const real rise = (high ? velocity_rise(&volume, 2 * b + 1, a) : 0) -
                              (low ? velocity_rise(&volume, 2 * b, a) : 0);
            acceleration[a] -= volume_velocity(&volume, b) * (low && high ? rise / 2 : rise);
        }
    }
    const real density = 1 + *volume_own(&volume, M_RHO);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        *volume_own(&volume, M_VECTOR + axis) = density * acceleration[axis];
}

/* Gives the stored stress that belongs to a velocity gradient. The stress after a collision is -2/3
 * (tau - 1) S, with the strain rate S free of its trace. In LES, tau has 3 C^2 sqrt(2 S : S)
 * more. */
KERNEL_INLINE void stress_of_gradient(const StepPhysics *physics, double gradient[3][3],
                                      double stress[6])
{
    const double mean = (gradient[0][0] + gradient[1][1] + gradient[2][2]) * (1.0 / 3);
    double squared = 0;
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int a = plane_first_axis(k), b = plane_second_axis(k);
        stress[k] = gradient[k][k] - mean;
        stress[3 + k] = (gradient[a][b] + gradient[b][a]) / 2;
        squared += stress[k] * stress[k] + 2 * stress[3 + k] * stress[3 + k];
    }
    const double tau =
        physics->tau +
        (physics->rheology ? rheology_look_up(physics->rheology->by_rate, REAL(2 * squared)) : 0) +
        3 * physics->smagorinsky * physics->smagorinsky * sqrt(2 * squared);
    UNROLL
    for (int k = 0; k < 6; k++)
        stress[k] *= (1 - tau) * (2.0 / 3);
}

/* Adds any Poisson solution to a cell's pressure, and sets its stress from the strain rate. */
KERNEL_INLINE void store_pressure_cell(const PressureArgs *args, Cell cell)
{
    Volume volume;
    if (!volume_at(args, cell, &volume))
        return;
    const Site site = volume_site(&volume);
    double gradient[3][3], stress[6];
    site_gradient(&site, gradient);
    stress_of_gradient(volume.physics, gradient, stress);
    UNROLL
    for (int k = 0; k < 6; k++)
        *volume_own(&volume, M_XX + k) = REAL(stress[k]);
    if (args->numbers.data)
        *volume.state = REAL(*volume.state + 3 * *volume_number(&volume));
}
