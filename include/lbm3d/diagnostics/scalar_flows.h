/* The heat and the scalars that pass the surfaces of setup/scalars.h, in the user's units. Every
 * call is collective. */
#pragma once

#include "lbm3d/diagnostics/tractions.h"

typedef struct {
    /* Into the fluid: a power for heat, and otherwise the value times a volume per time. Through an
     * open surface, heat is counted from heat.reference. */
    double flows[MAX_SCALARS];
    /* Over the area, or through an open surface by the flow. A conductor's temperature is the mean
     * over its volume. NaN for a surface that nothing touches. */
    double means[MAX_SCALARS];
    double max_temperature;
    double heating; /* what it gives the fluid and the conductors together, with a body's power */
} SurfaceFlow;

/* Gives the flows of every surface in the step that is about to be taken. */
Error *scalar_flows_measure(Simulation *simulation, SurfaceFlow *surfaces);

/* What scalar_flows_at_walls gives for an element. The last two are times the first, so that they
 * can be averaged over elements. */
enum { WALL_HEAT_AREA, WALL_HEAT_FLUX, WALL_HEAT_TEMPERATURE, WALL_HEAT_COMPONENTS };

/* Gives the root WALL_HEAT_COMPONENTS for each of the tractions' elements. The caller frees *values
 * with g_free. */
Error *scalar_flows_at_walls(const Tractions *tractions, double **values);
