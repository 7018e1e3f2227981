#include "lbm3d/parallel/partition.h"

#include "kernels/primitives/view.h"

#include <math.h>
#include <string.h>

/* What a cell of a face costs, in cell updates. */
static const double FACE_COST = 3, STRIDED_FACE_COST = 24;

/* The work of the busiest rank; infinite if some rank would have no cells. */
static double split_cost(const int cells[3], const int ranks[3], int row_axis)
{
    double volume = 1, overhead = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int side = pieces(cells[axis], ranks[axis]);
        if (ranks[axis] > cells[axis])
            return INFINITY;
        volume *= side;
        overhead +=
            ranks[axis] > 1 ? 2 * (axis == row_axis ? STRIDED_FACE_COST : FACE_COST) / side : 0;
    }
    return volume * (1 + overhead);
}

void partition_choose(int count, const int cells[3], int row_axis, int ranks[3])
{
    for (double best = INFINITY; isinf(best); count--)
        for (int x = 1; x <= count; x++)
            for (int y = 1; count % x == 0 && y <= count / x; y++) {
                const int trial[3] = {x, y, count / x / y};
                const double cost = count / x % y ? INFINITY : split_cost(cells, trial, row_axis);
                if (cost < best) {
                    best = cost;
                    memcpy(ranks, trial, sizeof trial);
                }
            }
}

static int first_cell(int cells, int ranks, int place)
{
    return (int)((int64_t)cells * place / ranks);
}

Partition partition_create(const World *world, const PartitionOptions *options)
{
    const Box grid = box_whole(options->ranks), whole = box_whole(options->cells);
    Partition partition = {.world = world, .options = *options, .whole = whole, .own = whole};
    box_cell(&grid, world->rank, partition.place);
    for (int axis = 0; axis < 3; axis++) {
        const int cells = options->cells[axis], ranks = options->ranks[axis],
                  place = partition.place[axis];
        partition.own.first[axis] = first_cell(cells, ranks, place);
        partition.own.cells[axis] = first_cell(cells, ranks, place + 1) - partition.own.first[axis];
        partition.wraps[axis] =
            options->periodic[axis] && ranks == 1 && !(options->self_exchange & 1U << axis);
        partition.outer_faces |= ((place == 0 ? 1U : 0U) | (place == ranks - 1 ? 2U : 0U))
                                 << 2 * axis;
    }
    return partition;
}

int partition_neighbour(const Partition *partition, const int offset[3])
{
    int rank = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int ranks = partition->options.ranks[axis],
                  place = partition->place[axis] + offset[axis];
        if (!partition->options.periodic[axis] && (place < 0 || place >= ranks))
            return -1;
        rank = rank * ranks + (place + ranks) % ranks;
    }
    return rank;
}
