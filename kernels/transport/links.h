/* The terms that a boundary adds to the balance of a cell beside it. */
#pragma once

#include "kernels/boundary/outflow.h"
#include "kernels/boundary/wall_sample.h"
#include "kernels/transport/face_flux.h"
#include "kernels/transport/thermal_law.h"

/* How the wall model stands at a cell; zeros where it does not apply. */
typedef struct {
    real share, friction_velocity, mixing_length;
} WallState;

/* The site of a BorderCell of fluid. */
KERNEL_INLINE Site border_site(const BorderArgs *args, const BorderCell *cell)
{
    return cell->wall_cell < 0 ? site_at(&args->boundary, cell->cell)
                               : site_of_wall_cell(&args->boundary, cell->wall_cell);
}

/* Solves the law of the wall at a cell, as the lattice's step has. */
KERNEL_RARE WallState border_wall_state(const BorderArgs *args, const BorderCell *cell)
{
    const Site site = border_site(args, cell);
    const WallStencil *stencil =
        cell->wall_cell < 0 ? stencil_find(&site) : &args->boundary.stencils.all[cell->wall_cell];
    WallState state = {0, 0, 0};
    if (!stencil)
        return state;
    const WallSample sample = wall_sample(&args->boundary, stencil);
    state.share = sample.share;
    state.friction_velocity = REAL_SQRT(sample.friction) * sample.speed;
    state.mixing_length = stencil->mixing_length;
    return state;
}

/* The mass that enters a cell through an open face or an opening. What enters has the lattice's
 * density, and what leaves has the carrier's. */
KERNEL_RARE real boundary_inflow(const BorderArgs *args, const BorderCell *cell,
                                 const ScalarLink *link)
{
    const Site site = border_site(args, cell);
    const real outflow = REAL(link->kind == LINK_FACE ? site_face_outflow(&site, link->face)
                                                      : site_opening_outflow(&site));
    const FieldView *now = &args->step.now;
    real moments[MOMENTS];
    site_moments(&site, REST, moments);
    const real carrier = ((const real *)now->data)[view_offset(now, cell->cell)];
    return outflow > 0 ? -outflow * carrying_density(carrier) / (1 + moments[M_RHO]) : -outflow;
}

/* The centres of a cell and of its parent's neighbour lie this many of its sides apart. */
#define INTERFACE_DISTANCE 1.5

/* The mass that enters a cell from the parent's. */
KERNEL_RARE real interface_inflow(const TransportArgs *args, Cell cell, int face)
{
    const Neighbourhood near = neighbourhood_of(args, cell);
    const FaceCells cells = face_cells(&near, face);
    const FaceFlow flow = face_flow(args, &cells, face / 2, 0);
    return REAL(-face_sign(face)) * (flow.advected + flow.restoring / REAL(INTERFACE_DISTANCE));
}

/* The mass that a link brings into a cell of fluid. */
KERNEL_INLINE real link_inflow(const BorderArgs *args, const BorderCell *cell,
                               const ScalarLink *link)
{
    if (link->kind == LINK_FACE || link->kind == LINK_OPENING)
        return boundary_inflow(args, cell, link);
    return link->is_open ? interface_inflow(&args->step, cell->cell, link->face) : 0;
}

/* The present value of one component in the cell behind a face. */
KERNEL_INLINE real value_behind(const TransportArgs *args, Cell cell, int face, int component)
{
    return ((const real *)args->now.data)[view_offset_behind(&args->now, cell, face) +
                                          component * args->now.component_stride];
}

/* One scalar at one link. The cell gains conductance (outer - its value) + source, and the link's
 * mass with the value `carried`. An insulated boundary has the value `bare`. */
typedef struct {
    real conductance, outer, source, carried;
    real bare;
    real inner; /* the conductance between the boundary and that value */
} LinkTerms;

/* Turns a conductance from a sample to the wall into one from the cell's own value. */
KERNEL_INLINE real sampling_ratio(real wall, real sample, real own)
{
    return real_smaller(4, real_larger((wall - sample) / (wall - own), REAL(0.5)));
}

/* Applies the thermal law of the wall. Like the flow's law it samples above the first cell, in
 * which the grid misses most eddies: here in the next cell along the link. The flux still goes by
 * the cell's own difference from the wall, so that the cell stays bounded. */
KERNEL_INLINE void link_apply_law(const BorderArgs *args, const BorderCell *cell,
                                  const ScalarLink *link, const WallState *wall, int scalar,
                                  bool exchanges, LinkTerms *terms)
{
    const bool has_next = cell->open & 1U << (link->face ^ 1);
    const real own = terms->bare;
    const real sample =
        has_next ? value_behind(&args->step, cell->cell, link->face ^ 1, FIRST_SCALAR + scalar)
                 : own;
    const float height = fmaxf((1 / link->conductance + (float)has_next) * link->area, 0.5F);
    real modelled = link->area * thermal_law_conductance(
                                     (float)wall->friction_velocity, height,
                                     (float)(args->boundary.step.physics.tau - 0.5) / 3,
                                     args->step.diffusivity[scalar], args->law_intercept[scalar]);
    if (exchanges && terms->outer != own)
        modelled *= sampling_ratio(terms->outer, sample, own);
    else
        terms->bare += wall->share * (sample - own);
    const real resolved = terms->inner;
    terms->inner = wall->share == 1
                       ? modelled
                       : resolved * modelled /
                             ((1 - wall->share) * modelled + wall->share * resolved + REAL(1e-30));
}

/* What the law of free convection conducts per area, for the wall's flux or else its difference
 * from the fluid. */
KERNEL_INLINE float link_free_convection(const BorderArgs *args, const ScalarLink *link,
                                         float drive, bool is_of_flux, float viscosity)
{
    const float *half = args->step.half_buoyancy;
    const float size = sqrtf(half[0] * half[0] + half[1] * half[1] + half[2] * half[2]);
    const float away = (float)-face_sign(link->face) * half[link->face / 2] / size;
    return free_convection_conductance(2 * size * fabsf(drive), drive > 0 ? away : -away,
                                       is_of_flux, viscosity, args->step.diffusivity[0],
                                       args->free_convection);
}

/* The speed of the cell behind a face. */
KERNEL_INLINE float speed_behind(const TransportArgs *args, Cell cell, int face)
{
    real state[MOMENTS], squared = 0;
    state_load(&args->quantiser,
               (const Word *)args->states.data + view_offset_behind(&args->states, cell, face),
               args->states.component_stride, state);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        squared += moments_velocity(state, axis) * moments_velocity(state, axis);
    return sqrtf((float)squared);
}

/* Applies the laws of a laminar layer and of free convection, from the next cell along the link.
 * Where the cells resolve such a layer they conduct more than its law, which then changes nothing.
 */
KERNEL_INLINE void link_apply_thin_layers(const BorderArgs *args, const BorderCell *cell,
                                          const ScalarLink *link, int scalar, real own,
                                          LinkTerms *terms)
{
    const TransportArgs *step = &args->step;
    const bool is_of_flux = terms->source != 0, has_next = cell->open & 1U << (link->face ^ 1);
    if (!has_next || (!is_of_flux && terms->outer == own))
        return;
    const real sample = value_behind(step, cell->cell, link->face ^ 1, FIRST_SCALAR + scalar);
    const float viscosity = (float)(args->boundary.step.physics.tau - 0.5) / 3;
    float per_area = 0;
    if (link->laminar_length > 0)
        per_area =
            laminar_layer_conductance(speed_behind(step, cell->cell, link->face ^ 1),
                                      link->laminar_length, viscosity, step->diffusivity[scalar]);
    if (args->free_convection > 0 && scalar == 0) {
        const real drive = is_of_flux ? terms->source / link->area : terms->outer - sample;
        per_area =
            fmaxf(per_area, link_free_convection(args, link, (float)drive, is_of_flux, viscosity));
    }
    const real modelled =
        link->area * per_area * (is_of_flux ? 1 : sampling_ratio(terms->outer, sample, own));
    if (modelled > terms->inner) {
        terms->inner = modelled;
        terms->bare = is_of_flux ? sample : terms->bare;
    }
}

/* An interface takes the upwind value. Its conductance is lessened by the diffusion that this adds,
 * which gives the central value wherever that is bounded. */
KERNEL_INLINE void link_join_parent(const TransportArgs *args, const BorderCell *cell,
                                    const ScalarLink *link, int scalar, real mass, LinkTerms *terms)
{
    if (!link->is_open && !(args->has_heat && scalar == 0))
        return;
    terms->outer = value_behind(args, cell->cell, link->face, FIRST_SCALAR + scalar);
    terms->carried = mass > 0 ? terms->outer : terms->carried;
    const real eddy =
        link->is_open && args->eddy_component
            ? ((const real *)args->now.data)[view_offset(&args->now, cell->cell) +
                                             args->eddy_component * args->now.component_stride]
            : 0;
    const real added = (mass > 0 ? mass : -mass / 2) / REAL(INTERFACE_DISTANCE);
    terms->conductance = real_larger(terms->inner + eddy * link->conductance - added, 0);
}

/* The terms of one scalar, whose value in the cell is `own`, at a link that brings `mass`. */
KERNEL_INLINE LinkTerms link_terms(const BorderArgs *args, const BorderCell *cell,
                                   const ScalarLink *link, const WallState *wall, int scalar,
                                   real own, real mass)
{
    const TransportArgs *step = &args->step;
    const bool is_heat = step->has_heat && scalar == 0;
    const real diffusivity = step->diffusivity[scalar], given = REAL(link->values[scalar]);
    LinkTerms terms = {0, own, 0, own, own, diffusivity * link->conductance};
    if (link->kind == LINK_INTERFACE) {
        link_join_parent(step, cell, link, scalar, mass, &terms);
        return terms;
    }
    const bool enters = mass > 0 && link->brought & 1U << scalar;
    const bool is_fixed = enters || link->fixed & 1U << scalar;
    const bool is_conjugate = is_heat && link->kind == LINK_CONJUGATE;
    terms.carried = enters ? given : own;
    terms.outer = is_conjugate ? value_behind(step, cell->cell, link->face, FIRST_SCALAR)
                  : is_fixed   ? given
                               : own;
    terms.source = is_heat ? REAL(args->time_step * link->heat_flux * link->area) : 0;
    const bool is_wall = link->kind == LINK_WALL || link->kind == LINK_CONJUGATE;
    if (wall->share > 0 && is_wall)
        link_apply_law(args, cell, link, wall, scalar, is_fixed || is_conjugate, &terms);
    if (is_wall && (args->free_convection > 0 || link->laminar_length > 0))
        link_apply_thin_layers(args, cell, link, scalar, own, &terms);
    if (is_conjugate)
        terms.conductance = terms.inner / (1 + terms.inner * link->resistance / diffusivity);
    else if (is_fixed)
        terms.conductance = terms.inner;
    return terms;
}

/* Hands on what a link has given its cell, whose value `own` changes by `change`. */
KERNEL_INLINE void link_record(const BorderArgs *args, const BorderCell *cell, int index,
                               int scalar, const LinkTerms *terms, real mass, real own, real change)
{
    const ScalarLink *link = &args->links[cell->first_link + index];
    const bool is_heat = args->step.has_heat && scalar == 0;
    const real conducted = terms->conductance * ((terms->outer - own) - change) + terms->source;
    if (link->kind == LINK_CONJUGATE && is_heat)
        ((real *)args->contacts_out)[link->slot] = conducted;
    if (link->kind == LINK_INTERFACE) {
        real *out = (real *)args->parent_out + (ptrdiff_t)link->slot * (1 + args->step.scalars);
        const real amount = conducted + mass * (terms->carried - terms->outer);
        out[1 + scalar] = args->adds_to_parent ? out[1 + scalar] + amount : amount;
        if (scalar == 0)
            out[0] = args->adds_to_parent ? out[0] + mass : mass;
    }
    if (!args->readings)
        return;
    LinkReading *reading = &args->readings[cell->first_link + index];
    reading->mass = mass;
    reading->amounts[scalar] = (double)conducted + (double)mass * terms->carried;
    if (mass != 0)
        reading->values[scalar] = terms->carried;
    else if (link->kind == LINK_CONJUGATE && is_heat)
        reading->values[scalar] =
            terms->outer - conducted * link->resistance / args->step.diffusivity[0];
    else if (terms->conductance > 0)
        reading->values[scalar] = terms->outer;
    else
        reading->values[scalar] = terms->source != 0 && terms->inner > 0
                                      ? terms->bare + change + terms->source / terms->inner
                                      : terms->bare;
}
