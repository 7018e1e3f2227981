/* The scalars' kernels for a GPU, in one precision. */
#include "kernels/cuda/launch.cuh"
#include "kernels/transport/buoyancy.h"

/* Tells the compiler that the views are dense, so that it finds their shared neighbours. */
KERNEL_INLINE void carry_dense_place(const TransportArgs *args, Cell place)
{
    if (!view_is_sparse(&args->now) && !view_is_sparse(&args->states))
        carry_place(args, place);
}

DEFINE_MAP(carry_dense, TransportArgs, carry_dense_place)
DEFINE_MAP(carry_listed, TransportArgs, carry_place)
DEFINE_MAP(buoy_part, BuoyancyArgs, buoy_place)

static void carry(const TransportArgs *args, Stream stream)
{
    const Cell sides = part_launch(&args->now, &args->part);
    (view_is_sparse(&args->now) ? carry_listed : carry_dense)(sides.at, args, stream);
}

static void buoy(const BuoyancyArgs *args, Stream stream)
{
    buoy_part(part_launch(&args->states, &args->part).at, args, stream);
}

#include "kernels/transport/define_table.h"
