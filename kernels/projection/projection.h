/* The projection, which takes the divergence out of a vector v:
 *
 *   F = v averaged to the faces,    A phi = -div F,    F <- F - grad phi
 *
 * The pressure step projects the mass flux, and then the acceleration. The vector is kept in the
 * components of the stress, which the pressure step sets last, so the lattice's halo carries it. */
#pragma once

#include "kernels/boundary/site.h"
#include "kernels/projection/arguments.h"

enum { M_VECTOR = M_XX, M_VISCOUS = M_XY };

/* A fluid cell, and the faces through which the Poisson solver joins it to others. */
typedef struct {
    const PressureArgs *args; /* NULL if the launch has no cell here */
    const StepPhysics *physics;
    Site site;
    real *state;
    unsigned open;
    unsigned inner; /* the open faces with a real cell behind them */
} Volume;

/* Fills in the Volume of a place in a launch over view_launch. False unless it has a fluid cell. */
KERNEL_INLINE bool volume_at(const PressureArgs *args, Cell cell, Volume *volume)
{
    const StepArgs *step = &args->boundary.step;
    volume->args = NULL;
    if (!view_visit(&step->from, &cell))
        return false;
    volume->args = args;
    volume->physics = &step->physics;
    volume->site = site_at(&args->boundary, cell);
    volume->state = (real *)step->from.data + view_offset(&step->from, cell);
    volume->open = args->face_masks[view_index(&step->from, cell)];
    volume->inner =
        volume->open & ~(volume->site.faces & (step->physics.pressure_faces | args->interfaces));
    return !cell_is_solid(volume->state);
}

/* The address of one of the cell's moments. */
KERNEL_INLINE real *volume_own(const Volume *volume, int component)
{
    return volume->state + component * volume->args->boundary.step.from.component_stride;
}

/* One moment of the neighbour behind a face. */
KERNEL_INLINE real volume_behind(const Volume *volume, int face, int component)
{
    const FieldView *from = &volume->args->boundary.step.from;
    return ((const real *)from->data)[view_offset_behind(from, volume->site.cell, face) +
                                      component * from->component_stride];
}

/* The address of the cell's entry in args->numbers. */
KERNEL_INLINE double *volume_number(const Volume *volume)
{
    return (double *)volume->args->numbers.data +
           view_offset(&volume->args->numbers, volume->site.cell);
}

/* The acceleration that the cell's temperature gives it along an axis. */
KERNEL_INLINE real volume_buoyancy(const Volume *volume, int axis)
{
    const FieldView *temperature = &volume->args->temperature;
    if (!temperature->data)
        return 0;
    const real warmth =
        ((const real *)temperature->data)[view_offset(temperature, volume->site.cell)];
    return isnan(warmth) ? 0 : REAL(volume->physics->buoyancy[axis]) * warmth;
}

/* The fluid's velocity along an axis: the stored one less half a step of acceleration. A starting
 * velocity has yet to get that of the buoyancy. */
KERNEL_INLINE real volume_velocity(const Volume *volume, int axis)
{
    return *volume_own(volume, M_X + axis) - REAL(volume->physics->acceleration[axis] / 2) -
           (volume->args->at_start ? 0 : volume_buoyancy(volume, axis) / 2);
}

/* Writes the density times the velocity to a cell's components M_VECTOR. */
KERNEL_INLINE void load_mass_flux_cell(const PressureArgs *args, Cell cell)
{
    Volume volume;
    if (!volume_at(args, cell, &volume))
        return;
    const real density = 1 + *volume_own(&volume, M_RHO);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        *volume_own(&volume, M_VECTOR + axis) = density * volume_velocity(&volume, axis);
}

/* The flux through a face that the Poisson solver has closed: that of any opening there. */
KERNEL_RARE double closed_face_flux(const PressureArgs *args, Cell cell, int face)
{
    const Site site = site_find(&args->boundary, cell);
    if (!site.opening_cell)
        return 0;
    const OpeningCell *opening = site_opening(&site);
    return -face_sign(face) * (double)opening->flux[face_link(face)] *
           args->inflows[opening->opening];
}

/* The flux F through one face of a cell, along the face's axis. The flux of the acceleration
 * includes the present pressure gradient, so its solution is the pressure's change, and is zero on
 * a pressure face. The solver takes the solution on an interface for zero too, so the flux there
 * includes the slope that the true value adds. */
KERNEL_INLINE double face_flux(const Volume *volume, int face)
{
    const int axis = face / 2;
    if (volume->site.faces & volume->physics->velocity_faces & 1U << face)
        return face_velocity(volume->site.args, face, volume->site.cell, axis);
    if (!(volume->open & 1U << face))
        return volume->args->inflows ? closed_face_flux(volume->args, volume->site.cell, face) : 0;
    const double own = *volume_own(volume, M_VECTOR + axis);
    if (volume->site.faces & volume->args->interfaces & 1U << face)
        return own - 2 * face_sign(face) *
                         face_value(&volume->args->on_interfaces[face], volume->site.cell, 0);
    const double flux =
        volume->inner & 1U << face ? (own + volume_behind(volume, face, M_VECTOR + axis)) / 2 : own;
    if (!volume->args->of_acceleration)
        return flux;
    const double rise = (double)volume_behind(volume, face, M_RHO) - *volume_own(volume, M_RHO);
    return flux - face_sign(face) * rise * (1.0 / 3);
}

/* Writes the Poisson source -div F of one cell to args->numbers; zero if no face is open. */
KERNEL_INLINE void minus_divergence_cell(const PressureArgs *args, Cell cell)
{
    Volume volume;
    double inflow = 0;
    if (volume_at(args, cell, &volume) && volume.open) {
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            inflow += face_flux(&volume, 2 * axis) - face_flux(&volume, 2 * axis + 1);
    }
    if (volume.args)
        *volume_number(&volume) = inflow;
}

/* The slope of phi across one face of a cell, along the face's axis; zero if the face is closed. */
KERNEL_INLINE double face_slope(const Volume *volume, int face)
{
    if (!(volume->open & 1U << face))
        return 0;
    const FieldView *numbers = &volume->args->numbers;
    const double rise =
        ((const double *)numbers->data)[view_offset_behind(numbers, volume->site.cell, face)] -
        *volume_number(volume);
    return face_sign(face) * (volume->inner & 1U << face ? rise : 2 * rise);
}

/* Subtracts grad phi from a cell's mass flux, and limits its speed. Between two neighbours a cell
 * loses the mean of its faces' slopes, which does not smooth the field. At a boundary it takes the
 * mean of its faces' new fluxes. */
KERNEL_INLINE void project_cell(const PressureArgs *args, Cell cell)
{
    Volume volume;
    if (!volume_at(args, cell, &volume))
        return;
    const double density = 1 + *volume_own(&volume, M_RHO);
    double velocity[3], squared = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int low = 2 * axis, high = low + 1;
        double change = -(face_slope(&volume, low) + face_slope(&volume, high)) / 2;
        if (~(volume.inner | args->flat_faces) & 3U << low)
            change += (face_flux(&volume, low) + face_flux(&volume, high)) / 2 -
                      *volume_own(&volume, M_VECTOR + axis);
        velocity[axis] = *volume_own(&volume, M_X + axis) + change / density;
        squared += velocity[axis] * velocity[axis];
    }
    const double kept =
        squared > args->speed_limit * args->speed_limit ? args->speed_limit / sqrt(squared) : 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        *volume_own(&volume, M_X + axis) = REAL(kept * velocity[axis]);
}
