/* The scalars that a flow carries, as its case states them: the temperature, if there is one, and
 * then the passive scalars.
 *
 * A surface is whatever may have ScalarConditions. The six faces are numbered first, then the
 * openings, and then the bodies. */
#pragma once

#include "lbm3d/base/vector.h"
#include "lbm3d/setup/options.h"

#include "kernels/transport/arguments.h"

/* The largest size of a given value, with which sums of such values stay within fp32. */
#define MAX_SCALAR_SIZE 1e30

/* How many scalars there are, with the temperature. */
static inline int scalars_count(const FlowOptions *options)
{
    return options->heat.given + options->scalars.count;
}

/* The options of a scalar; NULL for the temperature. */
static inline const ScalarOptions *scalar_passive(const FlowOptions *options, int scalar)
{
    return scalar < options->heat.given ? NULL
                                        : &options->scalars.scalars[scalar - options->heat.given];
}

/* A scalar's name in the output. */
static inline const char *scalar_name(const FlowOptions *options, int scalar)
{
    return scalar_passive(options, scalar) ? scalar_passive(options, scalar)->name : "temperature";
}

/* All the scalars' names, with commas between them. The caller frees the text. */
char *scalar_names(const FlowOptions *options);

/* The key of a scalar's setting `member`, such as "heat.initial". The caller frees it. */
char *scalar_key(const FlowOptions *options, int scalar, const char *member);

/* A scalar's molecular diffusivity in the fluid, in the user's units. */
double scalar_diffusivity(const FlowOptions *options, int scalar);

/* What the lattice subtracts from a scalar before it stores it, so that fp32 keeps small changes.
 */
static inline double scalar_offset(const FlowOptions *options, int scalar)
{
    return scalar_passive(options, scalar) ? 0 : options->heat.reference;
}

/* The fluid's heat capacity per volume. */
static inline double heat_fluid_capacity(const FlowOptions *options)
{
    return options->fluid.density * options->fluid.specific_heat;
}

/* The size of the acceleration that one degree gives the fluid; zero without buoyancy. */
static inline double heat_buoyancy(const FlowOptions *options)
{
    return fabs(options->fluid.expansion) * vector_length(options->heat.gravity);
}

/* Whether any body conducts. */
bool heat_has_conductors(const FlowOptions *options);

/* The surface of an opening. */
static inline int surface_of_opening(int opening)
{
    return FACES + opening;
}

/* The surface of a body, by its index. */
static inline int surface_of_geometry(const FlowOptions *options, int body)
{
    return FACES + options->openings.count + body;
}

/* How many surfaces there are. */
static inline int surfaces_count(const FlowOptions *options)
{
    return surface_of_geometry(options, options->geometry.count);
}

/* The options of a surface that is a body; otherwise NULL. */
const BodyOptions *surface_body(const FlowOptions *options, int surface);

/* A surface's name in the output. */
const char *surface_name(const FlowOptions *options, int surface);

/* A surface's conditions. */
const ScalarConditions *surface_conditions(const FlowOptions *options, int surface);

/* The formula by which a surface fixes a scalar; NULL if it does not. */
const char *surface_formula(const FlowOptions *options, int surface, int scalar);

/* The key of a surface's setting `member`, such as "geometry.[2].power". The caller frees it. */
char *surface_key(const FlowOptions *options, int surface, const char *member);

/* Whether fluid can pass through a surface. */
bool surface_is_open(const FlowOptions *options, int surface);

/* Appends to `text` all the settings that the scalars' course depends on, but for their start. */
void scalars_append_identity(const FlowOptions *options, GString *text);
