/* What walls and velocity faces of the box add to the populations that they bounce back.
 *
 * A wall that slides at the speed U gives the mass U/6 to one diagonal link of a cell and takes it
 * from the other. The two links that meet the wall at one point therefore take the same velocity
 * from it, and an edge or a body that ends the wall is at rest, so that no mass is made or lost. */
#pragma once

#include "kernels/boundary/inlet_edge.h"
#include "kernels/boundary/site.h"
#include "kernels/lbm/walls.h"

/* Whether a fluid cell, or its image in a slip face, lies at the far end of an axial link. */
KERNEL_INLINE bool site_sees_fluid(const Site *site, int link)
{
    const StepPhysics *physics = &site->args->step.physics;
    return !site_is_cut(site, link) &&
           !site_meets(site, link, physics->wall_faces | physics_open_faces(physics));
}

/* How many cells away a resting wall lies along an axial link; negative if none does. */
KERNEL_INLINE double site_resting_wall(const Site *site, int link)
{
    const StepPhysics *physics = &site->args->step.physics;
    if (site_is_cut(site, link))
        return site->fraction[link];
    return site_meets(site, link, physics->wall_faces & ~physics_sliding_faces(physics)) ? 0.5 : -1;
}

/* The velocity across a face where a diagonal link meets it, half-way along the axial link
 * `lateral`. Away from walls a cell's two links follow one slope, so that the cell's flux is
 * exactly its own velocity. */
KERNEL_INLINE double link_velocity_across(const Site *site, int lateral, int face)
{
    const int back = link_opposite(lateral);
    const bool ahead = site_sees_fluid(site, lateral), behind = site_sees_fluid(site, back);
    const double own = site_face_velocity(site, REST, face, face / 2);
    const double next = ahead ? site_face_velocity(site, lateral, face, face / 2) : own;
    const double last = behind ? site_face_velocity(site, back, face, face / 2) : own;
    if (!ahead && site_resting_wall(site, lateral) >= 0)
        return 0;
    const double wall = behind ? -1 : site_resting_wall(site, back);
    if (wall >= 0)
        return inflow_away_from_wall(own, next, wall, site->args->step.physics.inlet_slip);
    return own + (next - last) * (ahead && behind ? 0.25 : 0.5);
}

/* The share of its velocity that a tapered wall has half-way along the axial link `lateral`. The
 * wall rests at a slip face, and all round a cell whose own share is zero. */
KERNEL_INLINE double link_taper(const Site *site, int lateral, int face)
{
    const FaceValues *roots = &site->args->values[face];
    const double own = face_value(roots, site->cell, 0);
    const double next = face_value(roots, site_cell_at(site, lateral), 0);
    if (own * next == 0 || site_meets(site, lateral, site->args->step.physics.slip_faces))
        return 0;
    return (own + next) * (own + next) / 4;
}

/* The axial link that is a diagonal link's part along a face; REST for the link across it. */
KERNEL_INLINE int link_lateral(int link, int face)
{
    const unsigned others = link_faces(link) & ~(1U << face);
    return others ? face_link(first_face(others)) : REST;
}

/* The share of its velocity that a wall has where a link meets it. */
KERNEL_INLINE double link_wall_share(const Site *site, int link, int face)
{
    return link >= XP_YP && site->args->step.physics.tapered_faces & 1U << face
               ? link_taper(site, link_lateral(link, face), face)
               : 1;
}

/* One component of a face's velocity where a link meets it. Along a velocity face that is the mean
 * of two cells, so that the fluxes cancel between them, and zero at a body or a slip face. */
KERNEL_RARE double link_face_velocity(Site copy, int link, int face, int component)
{
    const Site *site = &copy; /* a caller's site would otherwise have to leave a GPU's registers */
    const StepPhysics *physics = &site->args->step.physics;
    if (!(physics->velocity_faces & 1U << face))
        return physics->wall_velocity[face][component] * link_wall_share(site, link, face);
    const int lateral = link_lateral(link, face);
    if (lateral != REST && component == face / 2)
        return link_velocity_across(site, lateral, face);
    const double own = site_face_velocity(site, REST, face, component);
    if (lateral == REST || site_meets(site, lateral, physics_open_faces(physics)))
        return own;
    if (site_is_cut(site, lateral) || site_meets(site, lateral, physics->slip_faces))
        return 0;
    return own + (site_face_velocity(site, lateral, face, component) - own) / 2;
}

/* link_push for any faces, whose velocity may vary from cell to cell. */
KERNEL_INLINE real link_varying_push(const Site *site, int link, unsigned met)
{
    const int first = first_face(met);
    double velocity[3] = {0};
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (link_velocity(link, axis))
            velocity[axis] = link_face_velocity(
                *site, link, met == 1U << first ? first : link_face(link, axis), axis);
    return link_wall_push(link, velocity);
}

/* What the moving faces in the mask `met` add to the population that they bounce back. At an edge
 * each gives only its normal velocity: two walls rest there, and an inlet keeps its flow. */
KERNEL_INLINE real link_push(const Site *site, int link, unsigned met)
{
    const StepPhysics *physics = &site->args->step.physics;
    const int first = first_face(met);
    if (met != 1U << first || met & physics->velocity_faces)
        return met & (physics->velocity_faces | physics->tapered_faces)
                   ? link_varying_push(site, link, met)
                   : 0;
    const double *full = physics->wall_velocity[first], share = link_wall_share(site, link, first);
    const double velocity[3] = {full[0] * share, full[1] * share, full[2] * share};
    return link_wall_push(link, velocity);
}

/* The mask of the velocity faces and sliding walls that a site touches. */
KERNEL_INLINE unsigned site_moving_faces(const Site *site)
{
    const StepPhysics *physics = &site->args->step.physics;
    unsigned moving = site->faces & physics->velocity_faces;
    for (unsigned walls = site->faces & physics->wall_faces; walls; walls &= walls - 1)
        moving |= physics_wall_slides(physics, first_face(walls)) ? 1U << first_face(walls) : 0;
    return moving;
}

/* Whether a wall or a uniform inlet is a site's only face with bounce-back, and has its full
 * velocity on all of the site's links, as the bulk update takes it to. */
KERNEL_INLINE bool site_has_full_velocity(const Site *site, int face)
{
    const StepPhysics *physics = &site->args->step.physics;
    if ((site->faces & physics_reflecting_faces(physics)) != 1U << face)
        return false;
    const bool is_inlet = physics->velocity_faces & 1U << face;
    if (!is_inlet && !(physics->tapered_faces & 1U << face))
        return true;
    const FaceValues *values = &site->args->values[face];
    const double *own = (const double *)values->data + view_place(values, site->cell);
    bool full = true;
    UNROLL
    for (int side = 0; side < FACES; side++) {
        const double *value = own + face_sign(side) * values->stride[side / 2];
        full &= is_inlet || *value == 1;
        for (int axis = 0; is_inlet && axis < 3; axis++)
            full &=
                site->args->factors.of[face] * value[axis] == physics->wall_velocity[face][axis];
    }
    return full;
}
