/* The cells of the sections, which are the connected cross-sections of a flow. */
#pragma once

#include "lbm3d/setup/plan.h"

/* A cell within one cell's spacing of a section's plane, along the axis nearest to its normal. */
typedef struct {
    Cell cell;
    double area;     /* of the plane that the cell stands for, in faces of a cell */
    double overhang; /* the share that a duct's wall adds to that; see cut_cell_overhang */
} SectionCell;

/* Collective. Gives plan->sections an array of SectionCell for each section, the same on all ranks.
 * A coarse plan gets none. */
Error *sections_find(Plan *plan);

/* Collective. Finds the overhangs, once the walls have their normals. */
void sections_meet_walls(const Plan *plan);

/* Gives a section's unit normal. */
void section_normal(const SectionOptions *section, double normal[3]);
