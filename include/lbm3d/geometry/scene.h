/* The bodies of a case, read, checked and placed in its box. */
#pragma once

#include "lbm3d/geometry/options.h"
#include "lbm3d/grid/domain.h"
#include "lbm3d/grid/layout.h"

enum { SCENE_MAX_BODIES = UINT16_MAX - 1 };

/* A hole in a mesh that was closed by a cap. */
typedef struct {
    double center[3]; /* in the user's units */
    double width;     /* in cells */
} Hole;

/* What was irregular in a mesh, and what became of it. */
typedef struct {
    int64_t open_edges;      /* other than the outer rims of height maps */
    GArray *holes;           /* of Hole; NULL if no edge was left open */
    int64_t sheet_triangles; /* in parts too open to have an inside */
    int height_maps;         /* open parts that span the domain as seen along z */
    int ceilings;            /* the height maps that have their solid above them */
    int obstacles;           /* of an inverted mesh: closed parts that lie within others */
    int buried_parts;        /* closed parts that lie only mostly within others, so are fluid */
} MeshFlaws;

/* The settings outside the geometry list that decide how an open mesh is read. */
typedef struct {
    unsigned open_faces;  /* the mask of the velocity and pressure faces */
    bool has_fluid_point; /* domain.fluid_at is given, so several height maps are allowed */
    bool coarse;          /* the case is too large to run, so the bodies will not be voxelised */
} SceneSite;

/* One entry of the geometry list, loaded. */
typedef struct {
    const BodyOptions *options;
    double min[3], max[3]; /* its bounds, in the user's units, before any clipping */
    int64_t triangles;     /* of a mesh */
    MeshFlaws flaws;
    struct Shape *shape;
    struct Image *image; /* NULL unless the body is an image, whose shape is empty */
} Body;

typedef struct {
    Domain domain;
    bool periodic[3];
    SceneSite site;
    int first_inverted; /* the index of the body that is solid outside all inverted shapes; or -1 */
    Body *bodies;
    int count;
} Scene;

/* Sets `domain->cells` to the voxel counts of the case's images, if it has any. Refuses images
 * whose size differs from the domain's or from one another's. */
Error *scene_size_domain(const GeometryOptions *options, DomainOptions *domain);

/* Reads and checks every body, and places it in the domain. An error names its setting, as in
 * "geometry.[2].file". `options` must outlive the scene, which the caller clears, after a failure
 * too. */
Error *scene_load_at(const GeometryOptions *options, const Domain *domain, const bool periodic[3],
                     const SceneSite *site, Scene *scene);

/* Calls scene_load_at() for a domain with no velocity or pressure face and no domain.fluid_at. */
static inline Error *scene_load(const GeometryOptions *options, const Domain *domain,
                                const bool periodic[3], Scene *scene)
{
    return scene_load_at(options, domain, periodic, &(SceneSite){0}, scene);
}

/* Moves the solid of each height map that lies above `fluid_point` to the map's upper side. The
 * point is in the user's units. Call this at most once, before voxels_build(). */
void scene_orient_height_maps(Scene *scene, const double fluid_point[3]);

/* Whether any solid stands in the fluid, besides the walls of inverted shapes that contain it. */
bool scene_has_obstacle(const Scene *scene);

/* Frees the bodies of a scene, and leaves it empty. */
void scene_clear(Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Returns a new input error for body `index`. The message starts with `what`, as in "touches no
 * cell", and goes on to the bounds of the body and of the domain, and the settings to check. */
Error *scene_misfit(const Scene *scene, int index, const char *what);

/* Returns a new input error for the image of body `index`, which is all pore or all solid. Reads
 * the whole image, to list the values that it holds. */
Error *scene_refuse_uniform_image(const Scene *scene, int index, bool all_pore);

/* Collective. Refuses an image of more than 16 values, as a grey scan, unless the case says which
 * values are pore. Each rank reads its own cells. */
Error *scene_check_segmented(const Scene *scene, const Layout *layout);
