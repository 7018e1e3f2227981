/* What ImageJ, OME and tifffile say of a stack in the description of its first page. */
#pragma once

#include "lbm3d/base/error.h"

#include <tiffio.h>

/* Refuses a file whose pages are not the layers of one image. */
Error *tiff_check_dimensions(TIFF *file);

/* The number of pages that ImageJ states; zero if it states none. */
int tiff_stated_pages(TIFF *file);

/* The sides of a voxel, in any one unit. A side that the file does not state is NaN. */
void tiff_voxel_size(TIFF *file, double sides[3]);
