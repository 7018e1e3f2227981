/* Making caps. */
#pragma once

#include "mesh.h"

#include "lbm3d/geometry/cap.h"
#include "lbm3d/geometry/scene.h"

/* Makes a cap of an array of Facet, which it takes over, wound either way. */
Cap cap_new(GArray *facets, int body);

/* Makes a cap of the triangles of a mesh whose indices are in an array of int. */
Cap cap_of_triangles(const Mesh *mesh, const GArray *triangles, int body);

/* Lays the grid of a cap, and finds the cap's contact with the fluid, its side and its area. */
void cap_wet(Cap *cap, const Scene *scene);

/* Returns an empty array of Cap that clears its elements. */
GArray *caps_new(void);
