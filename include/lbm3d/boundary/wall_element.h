#pragma once

#include "kernels/boundary/arguments.h"

/* The volume of fluid that the links of a cell miss beside a duct's walls, in cells. */
typedef struct {
    float whole, overhang; /* see cut_cell_overhang for the second */
} MissedVolume;

/* The piece of a body's wall that one stencil stands for, along the storage axes and in cells. */
typedef struct {
    Cell cell;
    int body; /* its index */
    float normal[3], distance, area;
    MissedVolume missed;
    int link; /* the shortest that meets it */
} WallElement;
