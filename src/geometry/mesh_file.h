/* Mesh files: STL, binary or ASCII, and Wavefront OBJ, each plain or gzipped. Only the corners are
 * read, since stored normals and winding are not trusted. */
#pragma once

#include "lbm3d/base/error.h"

enum { MESH_MAX_TRIANGLES = 50000000 };

typedef struct {
    double corner[3][3];
} Facet;

typedef struct {
    Facet *all;
    int count;
} Facets;

/* Reads at least one facet, all finite. After a failure the facets must still be cleared. */
Error *mesh_file_read(const char *path, Facets *facets);
void facets_clear(Facets *facets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facets, facets_clear)

/* Makes room for `count` facets, unless they are over the limit or the host lacks the memory to
 * make a mesh of them. */
Error *facets_reserve(Facets *facets, int64_t count, const char *path);

/* Reads the content of an STL file, which is not empty. `path` is for messages. */
Error *stl_parse(const char *path, const char *bytes, size_t size, Facets *facets);

/* Reads the content of an OBJ file, which is not empty, and divides its polygons into triangles. */
Error *obj_parse(const char *path, const char *bytes, size_t size, Facets *facets);
