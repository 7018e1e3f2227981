#include "scalar_checks.h"

#include "lbm3d/setup/scalars.h"

#define NEEDS_HEAT "needs the group heat; add one, as in heat = { initial = 20; };"

/* The names of the other arrays of a snapshot or a checkpoint, and of a history's other columns. */
#define TAKEN_NAMES                                                                                \
    "^(temperature|velocity|pressure|vorticity|q_criterion|viscosity|solid|reynolds_stress|"       \
    "(mean|patch)_.*|step|time|u?[xyz]|p|flow_rate)$"

static Error *refuse(const FlowOptions *options, int surface, const char *member,
                     const char *message)
{
    g_autofree char *key = surface_key(options, surface, member);
    return error_in_setting(key, "%s", message);
}

static Error *check_fluid(const FlowOptions *options)
{
    const FluidOptions *fluid = &options->fluid;
    if (fluid->conductivity == 0 || fluid->specific_heat == 0)
        return error_in_setting(fluid->conductivity == 0 ? "fluid.conductivity"
                                                         : "fluid.specific_heat",
                                "missing; heat needs it, or fluid.name");
    if (!isnormal(scalar_diffusivity(options, 0)))
        return error_in_setting("fluid.conductivity",
                                "over the density and the specific heat gives a diffusivity of "
                                "%g; check the three",
                                scalar_diffusivity(options, 0));
    if (vector_length(options->heat.gravity) > 0 && !fluid->has_expansion)
        return error_in_setting("fluid.expansion", "missing; heat.gravity needs it, or fluid.name");
    return NULL;
}

static Error *check_names(const FlowOptions *options)
{
    if (options->scalars.count > MAX_PASSIVE_SCALARS)
        return error_in_setting("scalars", "has %d entries, and the limit is %d",
                                options->scalars.count, MAX_PASSIVE_SCALARS);
    for (int scalar = options->heat.given; scalar < scalars_count(options); scalar++) {
        const char *name = scalar_name(options, scalar);
        g_autofree char *key = scalar_key(options, scalar, "name");
        if (!g_regex_match_simple("^[A-Za-z][A-Za-z0-9_]{0,19}$", name, 0, 0))
            return error_in_setting(key,
                                    "must be a letter from A to Z and up to 19 more letters, "
                                    "digits or underscores, not \"%s\"",
                                    name);
        if (g_regex_match_simple(TAKEN_NAMES, name, G_REGEX_CASELESS, 0))
            return error_in_setting(key,
                                    "\"%s\" has another meaning in the output; choose "
                                    "another name",
                                    name);
    }
    return NULL;
}

static Error *check_assignments(const FlowOptions *options, int surface)
{
    const AssignmentList *list = &surface_conditions(options, surface)->scalars;
    for (int i = 0; i < list->count; i++) {
        bool is_listed = false;
        for (int k = 0; k < options->scalars.count; k++)
            is_listed |= g_str_equal(options->scalars.scalars[k].name, list->assignments[i].name);
        g_autofree char *member = g_strconcat("scalars.", list->assignments[i].name, NULL);
        if (!is_listed)
            return refuse(options, surface, member,
                          "is not in the list scalars; check its spelling, or add it there");
    }
    return NULL;
}

static Error *check_conductor(const FlowOptions *options, int surface)
{
    const BodyOptions *body = surface_body(options, surface);
    const ConductorOptions *solid = &body->conductor;
    if (solid->conductivity == 0 && solid->power == 0 && solid->density == 0 &&
        solid->specific_heat == 0)
        return NULL;
    if (solid->conductivity == 0)
        return refuse(options, surface, "conductivity",
                      "missing; a body needs it to have a power, a density or a specific heat");
    if (!options->heat.given)
        return refuse(options, surface, "conductivity", NEEDS_HEAT);
    if (body->conditions.temperature || body->conditions.heat_flux)
        return refuse(options, surface, body->conditions.temperature ? "temperature" : "heat_flux",
                      "conflicts with conductivity, with which the body finds its own "
                      "temperature; remove one of them, and heat such a body by power");
    if (solid->density == 0 || solid->specific_heat == 0)
        return refuse(options, surface, solid->density == 0 ? "density" : "specific_heat",
                      "missing; a body that conducts needs it");
    const double contrast = solid->conductivity / options->fluid.conductivity;
    if (contrast > 1e8 || contrast < 1e-8)
        return refuse(options, surface, "conductivity",
                      "differs from the fluid's by more than a factor of 1e8; check its unit");
    return NULL;
}

static Error *check_surface(const FlowOptions *options, int surface)
{
    const ScalarConditions *conditions = surface_conditions(options, surface);
    if ((conditions->temperature || conditions->heat_flux) && !options->heat.given)
        return refuse(options, surface, conditions->temperature ? "temperature" : "heat_flux",
                      NEEDS_HEAT);
    if (conditions->temperature && conditions->heat_flux)
        return refuse(options, surface, "heat_flux",
                      "conflicts with temperature; remove one of them");
    if (conditions->heat_flux && surface_is_open(options, surface))
        return refuse(options, surface, "heat_flux",
                      "applies only to a wall; where fluid passes, give its temperature");
    TRY(check_assignments(options, surface));
    return surface_body(options, surface) ? check_conductor(options, surface) : NULL;
}

/* Every surface writes heat_<name>.csv, and some file systems ignore case. */
static Error *check_surface_names(const FlowOptions *options)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int surface = 0; surface < surfaces_count(options); surface++)
        if (!g_hash_table_add(taken, g_utf8_casefold(surface_name(options, surface), -1)))
            return refuse(
                options, surface, "name",
                "is also the name of a face or an opening; with heat, each needs its own");
    return NULL;
}

Error *scalars_check(const FlowOptions *options)
{
    TRY(check_names(options));
    if (options->heat.given) {
        TRY(check_fluid(options));
        TRY(check_surface_names(options));
    }
    for (int surface = 0; surface < surfaces_count(options); surface++)
        TRY(check_surface(options, surface));
    if (scalars_count(options) && options->solver.collision != COLLISION_CUMULANT)
        return error_in_setting("solver.collision",
                                "must be \"cumulant\" with heat or scalars; remove the setting");
    if (heat_has_conductors(options) && options->solver.has_storage &&
        options->solver.storage == STORAGE_SPARSE)
        return error_in_setting("solver.storage", "\"sparse\" stores only the fluid, and a body "
                                                  "conducts heat; remove the setting");
    return NULL;
}
