/* What the tile smoother knows of each tile. */
#pragma once

#include "face_masks.h"

#include "lbm3d/poisson/level.h"

/* An upper bound on the bytes of device memory that tiles_create takes. */
double tiles_bytes(const Layout *layout);

/* Classifies the finest level's tiles, and uploads their kinds and line bases. The caller destroys
 * both buffers, even after a failure. */
Error *tiles_create(const MultigridLevel *finest, const FaceMasks *face_masks,
                    SmootherTiles *tiles);
