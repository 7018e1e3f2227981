#include "lbm3d/setup/heat_survey.h"
#include "lbm3d/setup/formula.h"
#include "lbm3d/setup/inlets.h"

/* The most cells along a side at which a formula is sampled. */
enum { SAMPLE_SIDE = 64 };

void span_merge(const World *world, Span *span)
{
    double extremes[2] = {-span->lowest, span->highest};
    world_max(world, extremes, 2);
    *span = (Span){-extremes[0], extremes[1]};
}

/* The pressure that a pressure face or an outlet has at the start; NaN for any other surface. An
 * outlet behind a resistance is a drain whatever its pressure. */
static double pressure_of(const Plan *plan, int surface)
{
    if (surface < FACES)
        return plan->options->faces[surface].type == FACE_PRESSURE
                   ? plan->faces[surface].highest_pressure
                   : NAN;
    const Opening *opening = &plan->openings.all[surface - FACES];
    return opening->kind == OPENING_OUTLET ? waveform_at(opening->waveform, 0) : NAN;
}

/* 1 for a velocity face or an opening that pushes fluid in, -1 for one that draws it out. */
static int direction_of(const Plan *plan, int surface)
{
    if (surface < FACES)
        return inlet_direction(&plan->faces[surface]);
    const Opening *opening = &plan->openings.all[surface - FACES];
    if (opening->kind != OPENING_INLET)
        return 0;
    return waveform_varies(opening->waveform) || waveform_at(opening->waveform, 0) > 0 ? 1 : -1;
}

/* Where nothing pushes fluid in, the highest pressure supplies it: to a lower one, or to suction.
 */
bool surface_is_inlet(const Plan *plan, int surface)
{
    if (!surface_is_open(plan->options, surface))
        return false;
    const double own = pressure_of(plan, surface);
    if (isnan(own))
        return direction_of(plan, surface) > 0;
    bool is_drawn = false;
    for (int other = 0; other < surface_of_geometry(plan->options, 0); other++) {
        if (direction_of(plan, other) > 0 || pressure_of(plan, other) > own)
            return false;
        is_drawn |= direction_of(plan, other) < 0 || pressure_of(plan, other) < own;
    }
    return is_drawn;
}

bool heat_meets_surroundings(const Plan *plan)
{
    const double *gravity = plan->options->heat.gravity;
    int count = plan->openings.outlets;
    for (int face = 0; face < FACES; face++)
        if (plan->options->faces[face].type == FACE_PRESSURE)
            count += fabs(gravity[face / 2]) < vector_length(gravity) ? 2 : 1;
    return count > 1 && heat_buoyancy(plan->options) > 0;
}

/* A value that is not finite is refused later, if it is ever used. */
static void include_value(Formula *formula, const double position[3], Span *span)
{
    const double value = formula_at(formula, position);
    if (isfinite(value))
        span_include(span, value);
}

/* Samples a formula in this rank's fluid and conductors within `box`. With a face, it does so on
 * that face. */
static void sample_box(const Plan *plan, Formula *formula, const Box *box, int face, Span *span)
{
    const Box thinned = box_thin_out(box, SAMPLE_SIDE);
    const Box own = box_clip(&thinned, &plan->lattice.layout.patch);
    const Voxels *voxels = plan->lattice.voxels;
    for (int64_t i = 0; i < (int64_t)box_volume(&own); i++) {
        int cell[3];
        double position[3];
        box_cell(&own, i, cell);
        for (int axis = 0; axis < 3; axis++)
            position[axis] = domain_centre(&plan->domain, axis, cell[axis]);
        if (face < FACES)
            position[face / 2] += face_sign(face) * plan->domain.spacing / 2;
        const int body = voxels ? voxels->body[box_index(&voxels->box, cell)] : 0;
        if (!body || plan->options->geometry.bodies[body - 1].conductor.conductivity > 0)
            include_value(formula, position, span);
    }
}

static void sample_walls(const Plan *block, Formula *formula, int surface, Span *span)
{
    const GArray *cuts = block->lattice.voxels ? block->lattice.voxels->cuts : NULL;
    for (guint i = 0; cuts && i < cuts->len; i++) {
        const CutCell *cut = &g_array_index(cuts, CutCell, i);
        for (int link = 0; link < XP_YP; link++) {
            const int met = cut->opening_links >> link & 1
                                ? surface_of_opening(cut->opening)
                                : surface_of_geometry(block->options, cut->body[link] - 1);
            if (!cut->body[link] || met != surface)
                continue;
            double position[3];
            for (int axis = 0; axis < 3; axis++)
                position[axis] =
                    domain_centre(&block->domain, axis, cut->cell[axis]) +
                    block->domain.spacing * cut->fraction[link] * link_velocity(link, axis);
            include_value(formula, position, span);
        }
    }
}

/* Collective. The span of a formula, which may be NULL, on a surface; or in the box, if the surface
 * is negative. */
static Span span_of(const Plan *plan, const char *text, int surface)
{
    Span span = EMPTY_SPAN;
    if (!text)
        return span;
    g_autoptr(Formula) formula = formula_new(text);
    if (!formula_axes(formula)) {
        include_value(formula, (double[3]){0}, &span);
        return span;
    }
    const Box *whole = &plan->lattice.layout.whole;
    if (surface < 0) {
        sample_box(plan, formula, whole, FACES, &span);
    } else if (surface < FACES) {
        const Box layer = box_face(whole, surface, 1);
        sample_box(plan, formula, &layer, surface, &span);
    }
    for (int i = 0; surface >= FACES && i < plan->block_count; i++)
        sample_walls(plan->blocks[i], formula, surface, &span);
    span_merge(plan_world(plan), &span);
    return span;
}

/* An estimate, in the user's units. */
static double area_of(const Plan *plan, int surface)
{
    const int body = surface - surface_of_geometry(plan->options, 0);
    const double cells = surface < FACES ? plan->faces[surface].fluid_cells
                         : body < 0      ? plan->openings.all[surface - FACES].cap.area
                                    : fmin(plan->solids.wall_cells[body], plan->solids.wetted_area);
    return cells * plan->domain.spacing * plan->domain.spacing;
}

static Error *survey_surface(Plan *plan, int surface)
{
    const FlowOptions *options = plan->options;
    const ScalarConditions *conditions = surface_conditions(options, surface);
    const BodyOptions *body = surface_body(options, surface);
    HeatSurvey *survey = &plan->heat;
    if (!conditions->temperature && surface_is_inlet(plan, surface)) {
        g_autofree char *key = surface_key(options, surface, "temperature");
        return error_in_setting(key, "missing; fluid enters here, so give its temperature%s",
                                options->tunnel.given ? ", as in heat = { initial = 20; };" : "");
    }
    if (body && body->conductor.power != 0 && !plan->coarse &&
        plan->solids.solid_cells[body - options->geometry.bodies] == 0) {
        g_autofree char *key = surface_key(options, surface, "power");
        return error_in_setting(key, "has no cell to heat: the body is thinner than a cell, or an "
                                     "earlier one hides it; use smaller cells, or list it first");
    }
    const Span fixed = span_of(plan, conditions->temperature, surface),
               flux = span_of(plan, conditions->heat_flux, surface);
    span_unite(&survey->all, fixed);
    if (surface_is_open(options, surface))
        span_unite(&survey->entering, fixed);
    if (!body && !isnan(pressure_of(plan, surface)))
        span_unite(&survey->surroundings, fixed);
    if (flux.lowest <= flux.highest)
        survey->heating += fmax(-flux.lowest, flux.highest) * area_of(plan, surface);
    survey->heating += body ? fabs(body->conductor.power) : 0;
    survey->is_anchored |= conditions->temperature != NULL;
    return NULL;
}

Error *heat_survey(Plan *plan)
{
    const Span initial = span_of(plan, plan->options->heat.initial, -1);
    plan->heat = (HeatSurvey){initial, EMPTY_SPAN, EMPTY_SPAN, initial,
                              .is_anchored = heat_meets_surroundings(plan)};
    for (int surface = 0; surface < surfaces_count(plan->options); surface++)
        TRY(survey_surface(plan, surface));
    return NULL;
}

double heat_middle(const Plan *plan)
{
    return plan->heat.all.lowest / 2 + plan->heat.all.highest / 2;
}

bool heat_starts_buoyant(const Plan *plan)
{
    const double reference = plan->options->heat.reference;
    return heat_buoyancy(plan->options) > 0 &&
           (plan->heat.initial.lowest != reference || plan->heat.initial.highest != reference);
}

double scalar_least_size(const Plan *plan, int scalar)
{
    const ScalarOptions *passive = scalar_passive(plan->options, scalar);
    if (!passive)
        return span_width(plan->heat.all) / 2;
    Span start = span_of(plan, passive->initial, -1);
    span_include(&start, 0);
    return span_width(start) / 2;
}
