/* Which cells a rank holds. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/parallel/world.h"

typedef struct {
    const World *world;
    Box whole, own;
    bool wraps[3];        /* the axis is periodic, and this rank holds all of it */
    unsigned outer_faces; /* the faces of `own` that are faces of `whole` */
} Partition;

Error *partition_create(const World *world, const int cells[3], const bool periodic[3],
                        Partition *partition);
