/* The openings, whose links get their populations before the step's walls are treated; see
 * kernels/boundary/opening_links.h. */
#include "lbm3d/boundary/boundary_set.h"

/* A rank without their cells still solves their network. */
static Error *find_sets(const BoundaryRule *rule, Boundary *boundary)
{
    if (boundary->openings.args.count)
        boundary_add_set(boundary, rule);
    return NULL;
}

static void queue(const BoundarySet *set, BoundaryArgs *args, Stream stream)
{
    opening_set_queue(&set->boundary->openings, boundary_set_kernels(set), args, set->step_index,
                      stream);
}

const BoundaryRule OPENING_RULE = {PHASE_PREPARATION, find_sets, queue};
