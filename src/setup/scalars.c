#include "lbm3d/setup/scalars.h"
#include "lbm3d/setup/faces.h"

_Static_assert(MAX_SCALARS == 1 + MAX_PASSIVE_SCALARS, "the kernels have room for every scalar");

char *scalar_names(const FlowOptions *options)
{
    GString *names = g_string_new(NULL);
    for (int scalar = 0; scalar < scalars_count(options); scalar++)
        g_string_append_printf(names, "%s%s", scalar ? "," : "", scalar_name(options, scalar));
    return g_string_free(names, FALSE);
}

char *scalar_key(const FlowOptions *options, int scalar, const char *member)
{
    return scalar_passive(options, scalar)
               ? g_strdup_printf("scalars.[%d].%s", scalar - options->heat.given, member)
               : g_strconcat("heat.", member, NULL);
}

double scalar_diffusivity(const FlowOptions *options, int scalar)
{
    const ScalarOptions *passive = scalar_passive(options, scalar);
    return passive ? passive->diffusivity
                   : options->fluid.conductivity / heat_fluid_capacity(options);
}

bool heat_has_conductors(const FlowOptions *options)
{
    bool has = false;
    for (int body = 0; body < options->geometry.count; body++)
        has |= options->geometry.bodies[body].conductor.conductivity > 0;
    return has;
}

const BodyOptions *surface_body(const FlowOptions *options, int surface)
{
    const int body = surface - surface_of_geometry(options, 0);
    return body < 0 ? NULL : &options->geometry.bodies[body];
}

const char *surface_name(const FlowOptions *options, int surface)
{
    if (surface < FACES)
        return face_name(surface);
    const BodyOptions *body = surface_body(options, surface);
    return body ? body->name : options->openings.openings[surface - FACES].name;
}

const ScalarConditions *surface_conditions(const FlowOptions *options, int surface)
{
    if (surface < FACES)
        return &options->faces[surface].conditions;
    const BodyOptions *body = surface_body(options, surface);
    return body ? &body->conditions : &options->openings.openings[surface - FACES].conditions;
}

const char *surface_formula(const FlowOptions *options, int surface, int scalar)
{
    const ScalarConditions *conditions = surface_conditions(options, surface);
    if (!scalar_passive(options, scalar))
        return conditions->temperature;
    for (int i = 0; i < conditions->scalars.count; i++)
        if (g_str_equal(conditions->scalars.assignments[i].name, scalar_name(options, scalar)))
            return conditions->scalars.assignments[i].formula;
    return NULL;
}

char *surface_key(const FlowOptions *options, int surface, const char *member)
{
    const int body = surface - surface_of_geometry(options, 0);
    if (surface < FACES)
        return g_strdup_printf("boundaries.%s.%s", face_name(surface), member);
    return body < 0 ? g_strdup_printf("openings.[%d].%s", surface - FACES, member)
                    : g_strdup_printf("geometry.[%d].%s", body, member);
}

bool surface_is_open(const FlowOptions *options, int surface)
{
    return surface < FACES ? face_is_open(&options->faces[surface])
                           : !surface_body(options, surface);
}

static void append_formula(const char *formula, GString *text)
{
    g_string_append_printf(text, "%s;", formula ? formula : "");
}

void scalars_append_identity(const FlowOptions *options, GString *text)
{
    for (int scalar = 0; scalar < scalars_count(options); scalar++) {
        const ScalarOptions *passive = scalar_passive(options, scalar);
        g_string_append_printf(text, "%s;%a;%a;", scalar_name(options, scalar),
                               scalar_diffusivity(options, scalar), scalar_offset(options, scalar));
        append_formula(passive ? passive->source : NULL, text);
        for (int surface = 0; surface < surfaces_count(options); surface++)
            append_formula(surface_formula(options, surface, scalar), text);
    }
    if (!options->heat.given)
        return;
    g_string_append_printf(text, "%a;", options->fluid.conductivity);
    for (int axis = 0; axis < 3; axis++)
        g_string_append_printf(text, "%a;", options->fluid.expansion * options->heat.gravity[axis]);
    for (int surface = 0; surface < surfaces_count(options); surface++)
        append_formula(surface_conditions(options, surface)->heat_flux, text);
    for (int body = 0; body < options->geometry.count; body++) {
        const ConductorOptions *solid = &options->geometry.bodies[body].conductor;
        g_string_append_printf(text, "%a;%a;%a;", solid->conductivity,
                               solid->density * solid->specific_heat, solid->power);
    }
}
