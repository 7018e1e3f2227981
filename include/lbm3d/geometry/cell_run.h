#pragma once

#include "lbm3d/geometry/voxels.h"

/* Fluid cells in a row along x: either one cut cell, or cells with no cut link. */
typedef struct {
    int64_t start; /* the first cell's place in a dense array of the domain */
    int cells;
    int region;
    uint32_t cut_links;           /* the mask of the links that a wall cuts */
    uint32_t sheet_links : LINKS; /* as in CutCell */
    bool sheet_wraps : 1;         /* one of those sheets continues through periodic faces */
} CellRun;

/* Returns how many cells of a run lie on one face of the domain `whole`. */
int cell_run_on_face(const CellRun *run, const Box *whole, int face);
