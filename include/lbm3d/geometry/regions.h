/* The connected components of the fluid, over all ranks. Cells are connected by every link that no
 * wall cuts, so nothing flows from one region to another. */
#pragma once

#include "lbm3d/geometry/voxels.h"
#include "lbm3d/grid/layout.h"

typedef struct {
    double cells;
    unsigned faces;    /* the mask of the domain's faces that its cells lie on */
    int body;          /* the index of a body that bounds it, by a sheet if any does; or -1 */
    bool behind_sheet; /* a sheet parts it from another region */
} Region;

/* Fluid cells in a row along x: either one cut cell, or cells with no cut link. */
typedef struct {
    int64_t start; /* the first cell's place in a dense array of the domain */
    int cells;
    int region;
    uint32_t cut_links;
    uint32_t sheet_links : LINKS;
    bool sheet_wraps : 1;
} CellRun;

typedef struct {
    Region *all; /* the same on every rank, but in an order that depends on the split */
    int count;
    CellRun *runs; /* this rank's, in order */
    int64_t run_count;
} Regions;

/* Collective. `voxels` are those of the rank's own cells. After a failure the regions must still be
 * cleared. */
Error *regions_find(const Scene *scene, const Voxels *voxels, const Layout *layout,
                    Regions *regions);
void regions_clear(Regions *regions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Regions, regions_clear)

/* Collective. The index of the region that holds a cell of the domain; -1 if the cell is solid. */
int regions_at(const Regions *regions, const Layout *layout, const int cell[3]);

/* Makes the cells of each region with `filled[index]` solid, as part of the body that bounds it. */
void regions_fill(Regions *regions, const bool *filled, const Layout *layout, Voxels *voxels);

/* How many cells of a run lie on one face of the domain. */
int cell_run_on_face(const CellRun *run, const Box *whole, int face);
