/* Polygons of a mesh file, divided into triangles. */
#pragma once

#include "mesh.h"

enum { POLYGON_MAX_CONCAVE_CORNERS = 4096 };

/* Appends `count` - 2 triangles that cover a polygon once to `facets`, which must have room, and
 * overwrites `corners`. Returns false, and appends none, for a concave polygon with more corners
 * than the limit. */
bool polygon_triangulate(Vertex *corners, int count, Facets *facets);
