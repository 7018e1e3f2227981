/* What the tile smoother knows of each tile. */
#pragma once

#include "openings.h"

#include "lbm3d/poisson/multigrid.h"

double tiles_bytes(const Layout *layout);

/* After a failure the buffers must still be destroyed. */
Error *tiles_create(const MultigridLevel *finest, const Openings *openings, Tiles *tiles);
