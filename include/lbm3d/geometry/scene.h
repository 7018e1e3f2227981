/* The bodies of a case, read, checked and placed in its box. */
#pragma once

#include "lbm3d/geometry/mesh_flaws.h"
#include "lbm3d/geometry/options.h"
#include "lbm3d/grid/domain.h"
#include "lbm3d/grid/layout.h"

enum { SCENE_MAX_BODIES = UINT16_MAX - 1 };

/* One entry of the geometry list, loaded. */
typedef struct {
    const BodyOptions *options;
    double min[3], max[3]; /* its bounds, in the user's units, before any clipping */
    int64_t triangles;     /* of a mesh */
    MeshFlaws flaws;
    struct Shape *shape;
    struct Image *image; /* NULL unless the body is an image, whose shape is empty */
    bool sweeps;         /* through the cells, so its shape here is empty; see moving_shape.h */
    bool is_duct;        /* it rests and bounds a flow that slips along it; see wall_flux.h */
} Body;

typedef struct {
    Domain domain;
    bool periodic[3];
    SceneSite site;
    int first_inverted; /* the index of the body that is solid outside all inverted shapes; or -1 */
    Body *bodies;
    int count;
    GPtrArray *open_caps; /* the Caps of the openings, which stay their owner's; or NULL */
} Scene;

/* Sets `domain->cells` to the voxel counts of the case's images, if it has any. Refuses images
 * whose size differs from the domain's or from one another's. A domain without a spacing or a size
 * takes the first image's voxel size, and `*stated`, which starts as zeros, gets the first that any
 * image states. */
Error *scene_size_domain(const GeometryOptions *options, DomainOptions *domain, StatedSize *stated);

/* Moves the solid of each height map that lies above `fluid_point` to the map's upper side. The
 * point is in the user's units. Call this at most once, before voxels_build(). */
void scene_orient_height_maps(Scene *scene, const double fluid_point[3]);

/* Takes the shape of a body that sweeps through the cells out of a scene, before voxels_build(). */
void scene_lift_body(Scene *scene, int index);

/* Whether any solid stands in the fluid, besides the walls of inverted shapes that contain it. */
bool scene_has_obstacle(const Scene *scene);

/* Frees the bodies of a scene, and leaves it empty. */
void scene_clear(Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Returns a new input error for body `index`. The message starts with `what`, as in "touches no
 * cell", and goes on to the bounds of the body and of the domain, and the settings to check. */
Error *scene_misfit(const Scene *scene, int index, const char *what);

/* Refuses body `index` if its bounds miss the domain, reach over 1e9 cells from it, or wrap onto it
 * over 10,000 times. Call this before making the shape, so that the shape's numbers stay in
 * range. */
Error *scene_check_bounds(const Scene *scene, int index);

/* Returns a new input error for the image of body `index`, which is all pore or all solid. Reads
 * the whole image, to list the values that it holds. */
Error *scene_refuse_uniform_image(const Scene *scene, int index, bool all_pore);

/* Collective. Refuses an image of more than 16 values, as a grey scan, unless the case says which
 * values are pore. Each rank reads its own cells. */
Error *scene_check_segmented(const Scene *scene, const Layout *layout);
