#pragma once

#include "kernels/boundary/arguments.h"

/* The piece of a body's wall that one stencil stands for, along the storage axes and in cells. */
typedef struct {
    Cell cell;
    int body; /* its index */
    float normal[3], distance, area;
    float missed; /* see flux_areas_missed */
    int link;     /* the shortest that meets it */
} WallElement;
