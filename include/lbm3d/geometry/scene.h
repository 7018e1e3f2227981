/* The bodies of a case, read, checked and placed in its box. */
#pragma once

#include "lbm3d/geometry/options.h"
#include "lbm3d/grid/domain.h"
#include "lbm3d/grid/layout.h"

enum { SCENE_MAX_BODIES = UINT16_MAX - 1 };

/* A hole in a mesh that was closed by a lid. */
typedef struct {
    double center[3]; /* in the user's units */
    double width;     /* in cells */
} Hole;

/* What was irregular in a mesh, and what became of it. */
typedef struct {
    int64_t open_edges;      /* other than the outer rims of height maps */
    GArray *holes;           /* of Hole; NULL if no edge was left open */
    int64_t sheet_triangles; /* in parts too open to have an inside */
    int height_maps;         /* parts that span the domain, and have the solid beneath them */
    int ceilings;
    int obstacles;    /* of an inverted mesh: closed parts that lie within others */
    int buried_parts; /* and those that lie mostly within others, but are fluid */
} MeshFlaws;

/* What a case says of its box that bears on the meaning of a mesh. */
typedef struct {
    unsigned open_faces;  /* the mask of the velocity and pressure faces */
    bool has_fluid_point; /* domain.fluid_at chooses the fluid, so a height map stays a sheet */
    bool coarse;          /* the bodies will get no cells */
} SceneSite;

typedef struct {
    const BodyOptions *options;
    double min[3], max[3]; /* its bounds, in the user's units, before any clipping */
    int64_t triangles;     /* of a mesh */
    MeshFlaws flaws;
    struct Shape *shape;
    struct Image *image; /* if it is one; its shape is then empty */
} Body;

typedef struct {
    Domain domain;
    bool periodic[3];
    SceneSite site;
    int first_inverted; /* the index of the body that is solid outside all inverted shapes; or -1 */
    Body *bodies;
    int count;
} Scene;

/* Gives the domain the cells of the images, if there are any. */
Error *scene_size_domain(const GeometryOptions *options, DomainOptions *domain);

/* An error names its setting, as in "geometry.[2].file". The options outlive the scene, which after
 * a failure must still be cleared. */
Error *scene_load_at(const GeometryOptions *options, const Domain *domain, const bool periodic[3],
                     const SceneSite *site, Scene *scene);

/* Loads a scene into a box that has no open face and no fluid point. */
static inline Error *scene_load(const GeometryOptions *options, const Domain *domain,
                                const bool periodic[3], Scene *scene)
{
    return scene_load_at(options, domain, periodic, &(SceneSite){0}, scene);
}

void scene_orient_height_maps(Scene *scene, const double fluid_point[3]);
void scene_clear(Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Bad input in body `index`. The message starts with `what`, as in "is too thin to see", and goes
 * on to the bounds of the body and of the domain, and the settings that would bring them together.
 */
Error *scene_misfit(const Scene *scene, int index, const char *what);

/* The error for an image that is all pore or all solid, with the values that it holds. It reads all
 * of the image. */
Error *scene_refuse_uniform_image(const Scene *scene, int index, bool all_pore);

/* Collective. Refuses an image of so many values that it cannot be segmented, unless the case says
 * which of them are pore. Each rank reads its own cells. */
Error *scene_check_segmented(const Scene *scene, const Layout *layout);
