/* Mesh files: STL, binary or ASCII, and Wavefront OBJ, each plain or gzipped. Only the corners are
 * read, since stored normals and winding are not trusted. */
#pragma once

#include "lbm3d/base/error.h"

enum { MESH_MAX_TRIANGLES = 50000000 };

/* A triangle as a file gives it. */
typedef struct {
    double corner[3][3];
} Facet;

/* A solid of an ASCII STL file, or a group or an object of an OBJ file. */
typedef struct {
    char *name;
    int first; /* of its facets, which run up to the next part's */
} NamedPart;

typedef struct {
    Facet *all;
    int count;
    GArray *parts; /* of NamedPart; NULL unless facets_keep_parts came before the reading */
} Facets;

/* Makes empty facets keep the parts of the file that they are read from. */
void facets_keep_parts(Facets *facets);

/* Starts a part at the next facet, if parts are kept. Its name is the text from `name` to `end`. */
void facets_start_part(Facets *facets, const char *name, const char *end);

/* Reads the triangles of a mesh file, in the file's units. On success there is at least one, and
 * all are finite. The caller clears `facets`, after a failure too. */
Error *mesh_file_read(const char *path, Facets *facets);

/* Frees the arrays of `facets`, and leaves it empty. */
void facets_clear(Facets *facets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facets, facets_clear)

/* Allocates room for `count` facets. Fails if that is over MESH_MAX_TRIANGLES, or if the host lacks
 * the memory to make a mesh of them. `path` is for messages. */
Error *facets_reserve(Facets *facets, int64_t count, const char *path);

/* Reads `size` bytes of STL, at least one, into `facets`, which the caller clears. `path` is for
 * messages. */
Error *stl_parse(const char *path, const char *bytes, size_t size, Facets *facets);

/* Reads `size` bytes of OBJ, at least one, into `facets`, which the caller clears. Polygons are
 * divided into triangles. `path` is for messages. */
Error *obj_parse(const char *path, const char *bytes, size_t size, Facets *facets);
