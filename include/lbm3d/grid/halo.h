/* The plan that fills a field's ghost faces and edges from the ranks that hold those cells. */
#pragma once

#include "lbm3d/grid/field.h"
#include "lbm3d/grid/orientation.h"
#include "lbm3d/parallel/gather_scatter.h"
#include "lbm3d/parallel/partition.h"

/* The faces of this rank's fields that have another's cells behind them, along the storage axes. */
unsigned halo_faces(const Partition *partition);

double halo_bytes(const Partition *partition, const FieldShape *shape);

/* The plan serves every field of the same shape as `field`, as both source and destination. */
Error *halo_create(const Partition *partition, const Field *field, GatherScatter *plan);
