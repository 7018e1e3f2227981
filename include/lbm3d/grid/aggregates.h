/* The plans that join a partition to its coarsened one, where a cut between ranks runs through a
 * coarse cell. The lower rank owns that cell, and the others have it as a ghost. */
#pragma once

#include "lbm3d/grid/halo.h"

typedef enum {
    AGGREGATES_SUM,   /* adds the ghosts to the owner's cell */
    AGGREGATES_SPREAD /* copies that cell into them */
} AggregatesWay;

/* The field lies on layout_coarsen(fine). The plan takes less memory than its halo. */
Error *aggregates_create(const Layout *fine, const Field *field, AggregatesWay way,
                         GatherScatter *plan);
