/* Momentum exchange: the forces on bodies and faces, from the populations that meet or cross them.
 * A link hands over the momentum c (leaving + returning). Populations are offsets from rest, so the
 * constant pressure plays no part. */
#pragma once

#include "kernels/boundary/outflow.h"
#include "kernels/boundary/wall_model.h"
#include "kernels/primitives/tally.h"

/* The density excess of the cell at a link's far end; of the site for REST. */
KERNEL_RARE double site_density_excess(const Site *site, int link)
{
    real moments[MOMENTS];
    site_moments(site, link, moments);
    return moments[M_RHO];
}

/* The part of a link's leaving + returning that is due to the site's pressure. */
KERNEL_INLINE double link_pressure(const Site *site, int link)
{
    return 2 * link_weight(link) * site_density_excess(site, REST);
}

/* The faces in the mask `faces` that a link passes through and behind which a surface ends. Driven
 * faces are left out, since a surface goes on in the mirror image behind them. */
KERNEL_INLINE unsigned site_ends(const Site *site, int link, unsigned faces)
{
    return site_meets(site, link, faces & ~site->args->step.physics.driven_faces);
}

/* Adds to `force` the momentum that one cut link gives a body. The link's pressure has a part along
 * the body's side, which the next link the other way cancels. Behind a slip or an open face
 * there is no next link, so that part is left out. */
KERNEL_INLINE void body_add_force(const Site *site, int link, double momentum, double force[3])
{
    const StepPhysics *physics = &site->args->step.physics;
    const unsigned met = site_ends(site, link, physics->slip_faces | physics_open_faces(physics));
    const double shear = met ? momentum - link_pressure(site, link) : momentum;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        force[axis] += link_velocity(link, axis) * (met & 3U << 2 * axis ? shear : momentum);
}

/* Applies any wall model to the links in the mask `chosen`, and takes from `force` the momentum
 * that the model gives back to the fluid for them. */
KERNEL_RARE void add_modelled_force(const Site *site, unsigned chosen, LinkPopulations *links,
                                    double force[3])
{
    const WallStencil *stencil =
        STATE_DISCARDS && site->args->step.physics.wall_model ? stencil_find(site) : NULL;
    if (!stencil)
        return;
    const WallSources sources =
        site_model_walls(site, stencil, wall_sample(site->args, stencil), chosen, links);
    for (int axis = 0; axis < 3; axis++)
        force[axis] -= sources.momentum[axis];
}

/* Gives the load of a force along the storage axes, whose arm is along the user's. */
KERNEL_INLINE void load_of_force(const int storage_axis[3], const double stored[3],
                                 const double arm[3], double load[LOAD_COMPONENTS])
{
    for (int axis = 0; axis < 3; axis++)
        load[LOAD_FORCE + axis] = stored[storage_axis[axis]];
    for (int axis = 0; axis < 3; axis++) {
        const int a = (axis + 1) % 3, b = (axis + 2) % 3;
        load[LOAD_TORQUE + axis] = arm[a] * load[LOAD_FORCE + b] - arm[b] * load[LOAD_FORCE + a];
    }
}

/* Writes the force and the torque of one Contact to args->loads, in lattice units. */
KERNEL_INLINE void contact_load(const LoadArgs *args, Cell place)
{
    if (list_index(place) >= args->count)
        return;
    const Contact *contact = &args->contacts[list_index(place)];
    const Site site = site_of_wall_cell(&args->boundary, contact->wall_cell);
    LinkPopulations links;
    site_link_populations(&site, &links);
    double stored[3] = {0};
    add_modelled_force(&site, contact->links, &links, stored);
    FOR_LINKS (link, contact->links)
        body_add_force(&site, link, (double)links.leaving[link] + links.returning[link], stored);

    load_of_force(args->storage_axis, stored, contact->arm,
                  args->loads + (ptrdiff_t)list_index(place) * LOAD_COMPONENTS);
}

/* Adds the load that one cell gives a staircase to the sums LOAD_* of a tally. The cells on the
 * patch's faces are Contacts. */
KERNEL_INLINE void staircase_load(const LoadArgs *args, Cell cell, Tally *tally)
{
    if (STATE_DISCARDS)
        return;
    const FieldView *from = &args->boundary.step.from;
    if (!view_visit(from, &cell) || view_faces_of(from, cell))
        return;
    const Site site = site_in_staircase(&args->boundary, cell);
    if (!site.cut_links)
        return;
    real leaving[POPULATIONS];
    site_populations(&site, REST, leaving);
    double stored[3] = {0}, arm[3], load[LOAD_COMPONENTS];
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        const double momentum = site_is_cut(&site, link) ? 2 * leaving[link] : 0;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            if (link_velocity(link, axis))
                stored[axis] += link_velocity(link, axis) * momentum;
    }
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = args->first_arm[axis] + cell.at[args->storage_axis[axis]];
    load_of_force(args->storage_axis, stored, arm, load);
    for (int k = 0; k < LOAD_COMPONENTS; k++)
        tally->sum[k] += load[k];
}

/* Adds to `force` the momentum that one link gives the face args->face. A link into an edge also
 * bears the pressure on the other face, which is left out. */
KERNEL_INLINE void face_add_force(const Site *site, int link, double momentum, double force[3])
{
    const StepPhysics *physics = &site->args->step.physics;
    const unsigned other = site_ends(site, link, ~(1U << site->args->face));
    const double shear = other & (physics->wall_faces | physics->slip_faces) ? 0
                         : other & physics_open_faces(physics)
                             ? momentum - link_pressure(site, link)
                             : momentum;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        force[axis] +=
            link_velocity(link, axis) * (axis == site->args->face / 2 ? momentum : shear);
}

/* The density excess on args->face itself, from the site and its neighbour along the normal. */
KERNEL_INLINE double face_density_excess(const Site *site)
{
    const int face = site->args->face, outward = face_link(face), inward = link_opposite(outward);
    const double own = site_density_excess(site, REST);
    if (!site_reflectors(site, outward))
        return (own + site_density_excess(site, outward)) / 2;
    if (site_reflectors(site, inward) || site_is_cut(site, inward))
        return own;
    return own + (own - site_density_excess(site, inward)) / 2;
}

/* Gives the populations of a site's links through the face args->face, and returns their mask. */
KERNEL_INLINE unsigned site_face_populations(const Site *site, LinkPopulations *links)
{
    const unsigned through = face_links(site->args->face) & ~site->cut_links;
    site_pull(site, through, links);
    site_push(site, links);
    return through;
}

/* Adds one cell of the face args->face to the sums FACE_* of a tally. */
KERNEL_INLINE void face_totals_cell(const BoundaryArgs *args, Cell place, Tally *tally)
{
    const Site site = site_find(args, range_cell(&args->step.part, place));
    if (cell_is_solid(site_neighbour(&site, REST)))
        return;
    LinkPopulations links;
    const unsigned own = site_face_populations(&site, &links);
    if (args->step.physics.wall_faces & 1U << args->face)
        add_modelled_force(&site, own, &links, tally->sum + FACE_FORCE);
    FOR_LINKS (link, own) {
        const double leaving = links.leaving[link], returning = links.returning[link];
        face_add_force(&site, link, leaving + returning, tally->sum + FACE_FORCE);
        if (physics_open_faces(&args->step.physics) & 1U << args->face)
            tally->sum[FACE_OUTFLOW] += face_outflow(&site, args->face, link, leaving - returning);
    }
    tally->sum[FACE_OUTFLOW] += site_wall_outflow(&site, own);
    tally->sum[FACE_DENSITY_EXCESS] += face_density_excess(&site);
    tally->sum[FACE_CELLS] += 1;
}

/* Adds one cell of the pressure face args->face to a tally's OUTFLOW_* and INFLOW_SQUARES. */
KERNEL_INLINE void exact_flow_cell(const BoundaryArgs *args, Cell place, Tally *tally)
{
    const Site site = site_find(args, range_cell(&args->step.part, place));
    if (cell_is_solid(site_neighbour(&site, REST)))
        return;
    LinkPopulations links;
    double outflow = site_wall_outflow(&site, face_links(args->face) & ~site.cut_links);
    FOR_LINKS (link, site_face_populations(&site, &links))
        outflow += face_outflow(&site, args->face, link,
                                (double)links.leaving[link] - links.returning[link]);
    const double coarse = rint(outflow * 0x1p26) * 0x1p-26;
    tally->sum[OUTFLOW_COARSE] += coarse;
    tally->sum[OUTFLOW_FINE] += rint((outflow - coarse) * 0x1p52) * 0x1p-52;
    real moments[MOMENTS];
    site_moments(&site, REST, moments);
    const double across = moments_velocity(moments, args->face / 2);
    const double inflow = -face_sign(args->face) * across;
    tally->sum[INFLOW_SQUARES] += inflow > 0 ? rint(inflow * inflow * 0x1p32) * 0x1p-32 : 0;
}
