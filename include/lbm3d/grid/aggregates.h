/* The plans that join a layout to its coarsened one, where a cut between ranks runs through a
 * coarse cell. The lowest rank owns that cell, and the others have it as a ghost cell. */
#pragma once

#include "lbm3d/grid/halo.h"

typedef enum {
    AGGREGATES_SUM,   /* adds the ghost cells to the owner's cell */
    AGGREGATES_SPREAD /* copies the owner's cell into the ghost cells */
} AggregatesWay;

/* Makes the plan for a field on layout_coarsen(fine), which takes less memory than the field's
 * halo. Free it with gather_scatter_destroy, even after a failure. */
Error *aggregates_create(const Layout *fine, const Field *field, AggregatesWay way,
                         GatherScatter *plan);
