/* Triangles that share their corners, in parts that are each closed or a sheet. */
#pragma once

#include "lines.h"
#include "mesh_file.h"

#include "lbm3d/geometry/scene.h"

typedef struct {
    double x[3];
} Vertex;

typedef struct {
    int vertex[3];
    int part;         /* the same throughout a closed surface; or SHEET */
    bool in_face;     /* it lies in a face of the domain, so is no wall of itself */
    bool in_obstacle; /* see OBSTACLE */
} Triangle;

/* The triangles that reach into each slab across one axis. */
typedef struct {
    double low, width;
    int count;
    int *start; /* count + 1 places in `triangles` */
    int *triangles;
} Slabs;

/* The vertical axis of a height map. */
enum { UP = 2 };

/* The walls and the flat base that close a height map outside the domain. */
typedef struct {
    int part;
    int first_vertex, end_vertex; /* the base's vertices, from the first to before the end */
    double raised_height;         /* in cells: above both the map and the domain */
} Skirt;

typedef struct {
    GArray *vertices, *triangles;
    GArray *skirts; /* of Skirt; NULL if there are none */
    Slabs slabs[3];
} Mesh;

/* The domain round a mesh, which decides what its holes mean. */
typedef struct {
    int cells[3];
    bool wraps[3], inverted;
    unsigned open_faces; /* as in SceneSite */
} Surroundings;

static inline double *mesh_vertex(const Mesh *mesh, int index)
{
    return g_array_index(mesh->vertices, Vertex, index).x;
}

static inline Triangle *mesh_triangle(const Mesh *mesh, int index)
{
    return &g_array_index(mesh->triangles, Triangle, index);
}

/* A mesh is made by the next three calls, in order. This one joins corners that are within
 * `tolerance` along every axis, and drops the triangles that collapse. */
void mesh_weld(const Facet *facets, int count, double tolerance, Mesh *mesh);

/* Finds the parts, and closes their seams and holes. The caller owns the result's holes, which are
 * placed in cells. */
MeshFlaws mesh_close_parts(Mesh *mesh, const Surroundings *around);

void mesh_index(Mesh *mesh);

int mesh_raise_skirts(Mesh *mesh, const double point[3]);
bool segment_crosses_ray(const double a[3], const double b[3], const double start[3], int axis);
void mesh_clear(Mesh *mesh);

/* Welds again, among the vertices of these indices alone. */
void mesh_weld_some(Mesh *mesh, const GArray *vertices, double tolerance);

Bounds mesh_triangle_bounds(const Mesh *mesh, int index);

/* Either way round, and as long as twice the triangle's area. */
Vertex triangle_normal(const double a[3], const double b[3], const double c[3]);
Vertex mesh_normal(const Mesh *mesh, int index);

/* Appends the spans of each part. Those of different parts may overlap. */
void mesh_spans(const Mesh *mesh, const Lines *lines, GArray *spans);
