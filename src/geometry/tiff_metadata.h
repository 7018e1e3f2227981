/* What ImageJ, OME and tifffile say of a stack in the description of its first page. */
#pragma once

#include "lbm3d/base/error.h"

#include <tiffio.h>

/* Refuses a TIFF file whose pages are not the layers of one 3D image, such as one with channels or
 * frames. */
Error *tiff_check_dimensions(TIFF *file);

/* Returns the number of pages that a file's ImageJ header states; zero if it states none. */
int tiff_stated_pages(TIFF *file);

/* Sets `sides` to those of a voxel along x, y and z, in any one unit. A side that the file leaves
 * unknown is NaN. Returns that unit in metres; NaN if the file names none, since a resolution
 * alone is that of a print. */
double tiff_voxel_size(TIFF *file, double sides[3]);
