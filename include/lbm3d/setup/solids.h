/* The bodies of a flow, on its cells. */
#pragma once

#include "lbm3d/geometry/voxels.h"
#include "lbm3d/grid/layout.h"

typedef struct {
    Scene scene;
    Voxels voxels; /* this rank's; empty if there are no bodies, and until solids_voxelise */

    /* The rest is of the whole domain, and the same however that is split. */
    double *solid_cells, *wall_cells; /* of each body; the second are fluid cells beside it */
    double fluid_cells;
    double filled_cells; /* made solid because they are cut off from the fluid that is kept */
    /* For each body, the links of filled cells that it cut, and those that its sheets cut. */
    double *filled_links, *filled_sheet_links;
    /* Of an open face, the fluid cells by the mask of the faces that they are connected to. */
    double face_cells[FACES][1 << FACES];
    double wetted_area; /* an estimate, in faces of a cell */
    uint64_t checksum;  /* of the cells and the cuts; zero without bodies */
} Solids;

/* Both are collective. After a failure the solids must still be cleared. */
Error *solids_load(const GeometryOptions *options, const Domain *domain, const SceneSite *site,
                   const Layout *layout, Solids *solids);
Error *solids_voxelise(Solids *solids, const DomainOptions *domain, const Layout *layout);

void solids_clear(Solids *solids);

/* For one of this rank's cells. */
static inline bool solids_hold(const Solids *solids, const int cell[3])
{
    return solids->voxels.body && solids->voxels.body[box_index(&solids->voxels.box, cell)];
}
