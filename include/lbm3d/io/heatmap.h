/* A picture of a plane of values. */
#pragma once

#include "lbm3d/base/error.h"

typedef struct {
    int width, height;
    double *values; /* not negative, or infinite for grey; the bottom row first */
} Heatmap;

/* Writes the partial file of a PNG that runs from dark violet at zero to yellow at the largest
 * value. A small map is magnified. */
Error *heatmap_write_partial(const char *path, const Heatmap *map);
