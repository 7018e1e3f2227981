#include "lbm3d/simulation/carried_scalars.h"
#include "lbm3d/transport/level_exchange.h"
#include "lbm3d/transport/scalar_start.h"
#include "lbm3d/transport/scalar_step.h"

Error *carried_scalars_create(const Plan *plan, Block *blocks)
{
    g_autofree ScalarTransport **all = g_new(ScalarTransport *, plan->block_count);
    for (int i = 0; i < plan->block_count; i++) {
        all[i] = &blocks[i].scalars;
        all[i]->boundary = &blocks[i].boundary;
    }
    TRY(scalar_transport_create(plan, all));
    for (int i = 0; i < plan->block_count; i++) {
        if (i > 0)
            TRY(world_agree(plan_world(plan),
                            level_exchange_create(all[plan->blocks[i]->parent], all[i])));
        TRY(world_agree(plan_world(plan), scalar_start_set(all[i])));
        scalar_step_attach(all[i]);
    }
    return NULL;
}

static void fill_margins(const Plan *plan, Block *blocks)
{
    for (int i = 1; i < plan->block_count; i++)
        level_exchange_fill_margin(&blocks[plan->blocks[i]->parent].scalars, &blocks[i].scalars,
                                   NULL);
}

void carried_scalars_start(const Plan *plan, Block *blocks)
{
    for (int i = 0; i < plan->block_count; i++)
        scalar_start_take_density(&blocks[i].scalars);
    fill_margins(plan, blocks);
    for (int i = 0; i < plan->block_count; i++)
        scalar_step_lead(&blocks[i].scalars);
}

Error *carried_scalars_resume(const Plan *plan, Block *blocks, double reference)
{
    for (int i = 0; i < plan->block_count; i++)
        TRY(world_agree(
            plan_world(plan),
            scalar_start_mend(&blocks[i].scalars, reference - plan->options->heat.reference)));
    fill_margins(plan, blocks);
    return NULL;
}

static Error *prepare_blocks(const Plan *plan, const Block *blocks, int64_t step)
{
    for (int i = 0; i < plan->block_count; i++)
        TRY(scalar_step_prepare(&blocks[i].scalars, step << plan_nesting(plan->blocks[i])->level));
    return NULL;
}

Error *carried_scalars_prepare(const Plan *plan, const Block *blocks, int64_t step)
{
    return world_agree(plan_world(plan), prepare_blocks(plan, blocks, step));
}

void carried_scalars_queue_exchange(Block *parent, Block *child, Stream stream)
{
    level_exchange_reflux(&parent->scalars, &child->scalars, stream);
    level_exchange_fill_margin(&parent->scalars, &child->scalars, stream);
}
