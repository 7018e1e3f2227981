/* The temperatures that a case gives, and the surfaces through which fluid enters. */
#pragma once

#include "lbm3d/setup/plan.h"
#include "lbm3d/setup/scalars.h"

#define EMPTY_SPAN ((Span){INFINITY, -INFINITY})

/* Widens a span to hold a value. */
static inline void span_include(Span *span, double value)
{
    *span = (Span){fmin(span->lowest, value), fmax(span->highest, value)};
}

/* Widens a span to hold another. */
static inline void span_unite(Span *span, Span other)
{
    *span = (Span){fmin(span->lowest, other.lowest), fmax(span->highest, other.highest)};
}

/* The width of a span; zero for an empty one. */
static inline double span_width(Span span)
{
    return fmax(span.highest - span.lowest, 0);
}

/* Collective. Widens a span to hold those of all ranks. */
void span_merge(const World *world, Span *span);

/* Whether the case drives fluid in through a surface. */
bool surface_is_inlet(const Plan *plan, int surface);

/* Collective. Fills in the plan's HeatSurvey, once it has its boundaries. Refuses an inlet without
 * a temperature, and a power in a body without cells. */
Error *heat_survey(Plan *plan);

/* Whether the pressure is fixed at several heights, so that buoyancy moves the fluid against its
 * surroundings. */
bool heat_meets_surroundings(const Plan *plan);

/* Collective. Half the span of the temperatures given, or of a passive scalar's starting values and
 * zero. */
double scalar_least_size(const Plan *plan, int scalar);

/* The middle of the temperatures that a case with heat gives, its starting ones too. */
double heat_middle(const Plan *plan);

/* Whether any fluid starts at a temperature at which it rises or sinks. */
bool heat_starts_buoyant(const Plan *plan);
