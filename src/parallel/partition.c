#include "lbm3d/parallel/partition.h"

#include "kernels/primitives/view.h"

Error *partition_create(const World *world, const int cells[3], const bool periodic[3],
                        Partition *partition)
{
    if (world->size > 1)
        return error_new(STATUS_INPUT,
                         "this version runs on one MPI rank, and was started on %d; "
                         "run it without mpirun",
                         world->size);
    *partition = (Partition){
        .world = world,
        .whole = box_whole(cells),
        .own = box_whole(cells),
        .wraps = {periodic[0], periodic[1], periodic[2]},
        .outer_faces = (1U << FACES) - 1,
    };
    return NULL;
}
