/* A scene on the cells of one rank: which are solid, and where walls cut the links of the rest.
 * What a cell gets does not depend on the box that it is asked for in. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/geometry/scene.h"

#include "kernels/lbm/d3q19.h"

/* A fluid cell of which a wall cuts at least one link. Every link to a solid cell is cut, and a
 * link between two fluid cells is cut at both ends or at neither. A link through a face of the
 * domain that is not periodic ends there, half-way. */
typedef struct {
    int cell[3];
    float fraction[LINKS]; /* of the link's length, from this cell to the wall; from 0 to 1 */
    uint16_t body[LINKS];  /* one more than the index of the wall's body; zero for no wall */
    uint32_t sheet_links;  /* the mask of the links that a mesh without thickness cuts */
} CutCell;

typedef struct {
    Box box;
    /* Dense, x fastest. One more than the index of the first body that holds the cell's centre;
     * zero for fluid. */
    uint16_t *body;
    GArray *cuts; /* of CutCell, in the order of `body` */
} Voxels;

/* Uses all of the rank's threads. The box is not strided. After a failure the result must still be
 * cleared. */
Error *voxels_build(const Scene *scene, const Box *box, Voxels *voxels);
bool voxels_have_sheets(const Voxels *voxels);
void voxels_clear(Voxels *voxels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Voxels, voxels_clear)
