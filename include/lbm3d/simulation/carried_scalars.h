/* The heat and the scalars of a simulation that has any, on all its blocks. Every call is
 * collective. */
#pragma once

#include "lbm3d/simulation/block.h"

/* Sets up the scalars with their starting formulas, and adds their steps to the blocks. */
Error *carried_scalars_create(const Plan *plan, Block *blocks);

/* Joins the scalars to the flow that a run from time zero starts with. */
void carried_scalars_start(const Plan *plan, Block *blocks);

/* Makes the scalars whole once a checkpoint is loaded. `reference` is the temperature that the
 * checkpoint's are counted from. */
Error *carried_scalars_resume(const Plan *plan, Block *blocks, double reference);

/* Readies the blocks for a batch of steps that follows `step` steps of level 0. */
Error *carried_scalars_prepare(const Plan *plan, const Block *blocks, int64_t step);

/* Queues the exchange between a refined block that has caught up, and its parent. */
void carried_scalars_queue_exchange(Block *parent, Block *child, Stream stream);
