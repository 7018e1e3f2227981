#pragma once

#include "lbm3d/device/device.h"

/* An array with some numbers for each cell of a grid. Its shape is (nz, ny, nx), followed by the
 * number of components if that is more than one. */
typedef struct {
    const char *name;
    int components;
    Precision precision;
} ArraySpec;
