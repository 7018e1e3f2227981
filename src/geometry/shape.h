/* One body in the units of the lattice: see lines.h. A box is a mesh of twelve triangles. */
#pragma once

#include "mesh.h"
#include "round.h"

#include "lbm3d/geometry/scene.h"

/* In cells. A surface this near to a face of the domain lies in it, and parts this near touch. */
#define SHAPE_CONTACT 1e-3

typedef struct Shape {
    Bounds bounds;
    int period[3]; /* of its images; zero along an axis where it is clipped */
    bool is_mesh;
    Mesh mesh;
    Round round;
} Shape;

/* These take the user's units, and a shape that has only its periods. */
void shape_make_round(const Domain *domain, const Round *round, Shape *shape);
void shape_make_box(const Domain *domain, const Bounds *box, Shape *shape);

/* A mesh is made by the next two calls. This one joins the corners within `round_off`, and
 * overwrites the facets. */
void shape_weld_mesh(const Domain *domain, Facets *facets, double round_off, Shape *shape);

/* Closes and indexes a welded mesh. The caller owns the result's holes. */
MeshFlaws shape_close_mesh(const Domain *domain, const SceneSite *site, bool inverted,
                           Shape *shape);

/* The host memory, in bytes, that closing a welded mesh may take. */
double shape_closing_bytes(const Shape *shape);

/* Marks the closed parts of an inverted mesh that lie within others, and counts them in `flaws`. */
void shape_find_obstacles(Shape *shape, const Domain *domain, MeshFlaws *flaws);

/* The copies of a shape from `first` to `last` periods away. There may be none. */
typedef struct {
    int64_t first, last;
} Images;

/* Those whose bounds reach the range from `low` to `high` of an axis. */
Images shape_images(const Shape *shape, int axis, double low, double high);

/* Whether the bounds of any triangle, or image of one, reach into the domain. */
bool shape_surface_enters(const Shape *shape, const Domain *domain);

int shape_raise_skirts(const Domain *domain, const double point[3], Shape *shape);
bool shape_has_inside(const Shape *shape);
