/* The HDF5 file of one body's surface at one step. Only one rank writes or reads it. */
#pragma once

#include "lbm3d/diagnostics/surface_map.h"
#include "lbm3d/io/xdmf.h"

/* The tractions of all the wall elements, as tractions_gather gives them. */
typedef struct {
    const Plan *plan;
    int64_t step;
    const double *present;
    const double *means; /* NULL without averages */
    const double *heat;  /* as scalar_flows_at_walls gives it; NULL without heat */
} SurfaceState;

/* Writes the partial file of `path` from a surface that has triangles, and lists its arrays. */
Error *surface_file_write(const char *path, const SurfaceMap *map, const SurfaceState *state,
                          XdmfSurface *contents);

/* Reads the time of such a file, and lists its arrays. */
Error *surface_file_describe(const char *path, double *time, XdmfSurface *contents);
