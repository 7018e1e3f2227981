/* What is irregular in a mesh, and the settings that decide how it is mended. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A hole in a mesh that was closed by a cap. */
typedef struct {
    double center[3];     /* in the user's units */
    double width;         /* in cells */
    int lid, edges;       /* the first triangle of its cap, which has one for each edge */
    bool closed_by_faces; /* its rim lies in or beyond the domain's faces */
    bool is_rim;          /* it is an end of a vessel, and no flaw */
} Hole;

/* What was irregular in a mesh, and what became of it. */
typedef struct {
    int64_t open_edges;      /* other than the rims of height maps and of vessels */
    GArray *holes;           /* of Hole; NULL if no edge was left open */
    int64_t sheet_triangles; /* in parts too open to have an inside */
    int height_maps;         /* open parts that span the domain as seen along z */
    int ceilings;            /* the height maps that have their solid above them */
    int obstacles;           /* of an inverted mesh: closed parts that lie within others */
    int buried_parts;        /* closed parts that lie only mostly within others, so are fluid */
} MeshFlaws;

/* The settings outside the geometry list that decide how the bodies are read. */
typedef struct {
    unsigned open_faces;   /* the mask of the velocity and pressure faces */
    unsigned mirror_faces; /* that of the slip and periodic faces */
    bool has_fluid_point;  /* domain.fluid_at is given, so several height maps are allowed */
    bool coarse;           /* the case is too large to run, so the bodies will not be voxelised */
    int finer_levels;      /* by which some box refines the scene's cells */
    bool allows_staircase; /* see Voxels.is_staircase */
} SceneSite;
