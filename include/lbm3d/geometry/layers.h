/* The bodies that an axial link passes between two solid cells, such as a paste under a chip. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/geometry/scene.h"

/* A property's mean along each half of a link that passes from its cell's body into another. */
typedef struct {
    Box whole;
    GHashTable *means; /* of double */
} Layers;

/* Finds them for a box of the scene's cells and those round it. `properties` has one for each body.
 * A gap between two bodies counts as the cell's own. The caller clears the result. */
Layers layers_find(const Scene *scene, const Box *box, const double *properties);

/* The mean from a cell's centre to one of its faces, or `own` if one body fills that stretch. */
double layers_mean(const Layers *layers, const int cell[3], int face, double own);

/* Frees the table of `layers`. */
void layers_clear(Layers *layers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layers, layers_clear)
