/* The bodies of a flow, on its cells. */
#pragma once

#include "lbm3d/geometry/voxels.h"
#include "lbm3d/grid/layout.h"

typedef struct {
    Scene scene;       /* over the whole domain, in the cells of the block's level */
    bool shares_scene; /* with an earlier block, which owns it */
    bool has_walls;    /* a body cuts a link of some cell that the block owns */
    Voxels voxels;     /* this rank's; empty if there are no bodies, and until solids_voxelise */

    /* The members below are of the whole domain, and the same however it is split. Only the block
     * of level 0 has them. They count the cells that each block owns, and areas and volumes are in
     * the cells of level 0. */
    double *solid_cells; /* of each body */
    double *wall_cells;  /* for each body, the fluid cells with a link that it cuts */
    double fluid_cells, fluid_volume;
    /* The solid cells, each counted as often as a step of level 0 updates it. */
    double solid_updates;
    double filled_cells; /* made solid because they are cut off from the fluid that is kept */
    /* For each body, the links of filled cells that it cut, and those that its sheets cut. */
    double *filled_links, *filled_sheet_links;
    /* face_cells[face][mask] is the area of the fluid on a velocity or pressure face whose region
     * touches just the faces in `mask`. */
    double face_cells[FACES][1 << FACES];
    double wetted_area; /* an estimate, in faces of a cell */
    uint64_t checksum;  /* of the cells and the cuts; zero without bodies */
} Solids;

/* Frees the scene, the voxels and the counts of `solids`. */
void solids_clear(Solids *solids);

/* Whether a cell of this rank, given by its indices in the domain, is solid. */
static inline bool solids_hold(const Solids *solids, const int cell[3])
{
    return solids->voxels.body && solids->voxels.body[box_index(&solids->voxels.box, cell)];
}
