#include "link_values.h"

#include "lbm3d/setup/heat_survey.h"

enum { HEAT_FLUX = MAX_SCALARS };

LinkValues link_values_new(const Plan *flow, const Plan *block)
{
    const FlowOptions *options = flow->options;
    const size_t surfaces = (size_t)surfaces_count(options);
    LinkValues values = {
        flow,       block, g_malloc0_n(surfaces, sizeof *values.formulas), g_new0(bool, surfaces),
        EMPTY_SPAN, NULL};
    for (int surface = 0; surface < surface_of_geometry(options, 0); surface++) {
        const bool has_pressure = surface < FACES
                                      ? options->faces[surface].type == FACE_PRESSURE
                                      : flow->openings.all[surface - FACES].kind == OPENING_OUTLET;
        values.is_ambient[surface] =
            surface_is_inlet(flow, surface) || (has_pressure && heat_meets_surroundings(flow));
    }
    return values;
}

void link_values_clear(LinkValues *values)
{
    for (int surface = 0; surface < surfaces_count(values->flow->options); surface++)
        for (int k = 0; k <= HEAT_FLUX; k++)
            g_clear_pointer(&values->formulas[surface][k], formula_free);
    g_free((void *)values->formulas);
    g_free(values->is_ambient);
    g_clear_pointer(&values->failure, error_free);
}

static Error *refuse(const LinkValues *values, int surface, int which, const char *text,
                     const double point[3])
{
    const FlowOptions *options = values->flow->options;
    g_autofree char *member = which == HEAT_FLUX
                                  ? g_strdup("heat_flux")
                                  : g_strconcat(scalar_passive(options, which) ? "scalars." : "",
                                                scalar_name(options, which), NULL);
    g_autofree char *key = surface_key(options, surface, member);
    g_autofree char *place = domain_describe_point(&values->block->domain, point);
    return error_in_setting(
        key, "the formula \"%.200s\" is not finite, or is beyond 1e30, at %s; " FORMULA_HINT, text,
        place);
}

static double evaluate(LinkValues *values, int surface, int which, const char *text,
                       const double point[3])
{
    const Domain *domain = &values->block->domain;
    Formula **formula = &values->formulas[surface][which];
    *formula = *formula ? *formula : formula_new(text);
    double position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = domain->origin[axis] + (point[axis] + 0.5) * domain->spacing;
    const double value = formula_at(*formula, position);
    if (fabs(value) <= MAX_SCALAR_SIZE)
        return value;
    if (!values->failure)
        values->failure = refuse(values, surface, which, text, point);
    return 0;
}

/* A velocity face holds its values whichever way the fluid goes. At a pressure face or an opening
 * they apply only to fluid that enters. */
void link_values_apply(LinkValues *values, int surface, const double point[3], ScalarLink *link)
{
    const FlowOptions *options = values->flow->options;
    const bool is_open = surface_is_open(options, surface);
    const bool holds =
        !is_open || (surface < FACES && options->faces[surface].type == FACE_VELOCITY);
    for (int scalar = 0; scalar < scalars_count(options); scalar++) {
        const char *text = surface_formula(options, surface, scalar);
        if (text)
            link->values[scalar] =
                evaluate(values, surface, scalar, text, point) - scalar_offset(options, scalar);
        link->fixed |= (uint8_t)((text && holds) << scalar);
        link->brought |= (uint8_t)((is_open && (text || values->is_ambient[surface])) << scalar);
    }
    if ((link->fixed | link->brought) & 1)
        span_include(&values->temperatures, link->values[0]);
    const char *flux = surface_conditions(options, surface)->heat_flux;
    if (!flux)
        return;
    link->heat_flux = (float)(evaluate(values, surface, HEAT_FLUX, flux, point) /
                              (heat_fluid_capacity(options) * values->block->domain.spacing));
    if (link->heat_flux != 0)
        span_include(&values->temperatures, copysignf(INFINITY, link->heat_flux));
}
