/* The moment scheme's kernels for a GPU, in one precision. */

#if REAL_BITS == 32 /* the boundary kernels wait for their loads, so they gain by more threads */
#define LAUNCH_BOUNDS __launch_bounds__(LAUNCH_THREADS, 2)
#endif

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/list_step.cuh"
#include "kernels/cuda/march.cuh"

/* Wide tiles for large boxes, narrower ones for small boxes and for GPUs with little shared memory,
 * and a single row for boxes one cell thick. */
static const StepKernel steps[] = {
#ifdef STORE_Q16 /* bound by arithmetic, so it gains by two cells a thread, a short ring and a     \
                    deep march */
    march_with<Tile<64, 16, 2>, 1, 64>,
    march_with<Tile<128, 5>, 1, 64>,
    march_with<Tile<32, 7>, 3, 16>,
    march_with<Tile<128, 1>, 2, 32>,
#elif REAL_BITS == 32
    march_with<Tile<128, 5>, 1, 32>,
    march_with<Tile<64, 5>, 2, 32>,
    march_with<Tile<32, 7>, 3, 16>,
    march_with<Tile<128, 1>, 2, 32>,
#else
    march_with<Tile<64, 5>, 1, 32>,
    march_with<Tile<32, 5>, 2, 16>,
    march_with<Tile<64, 1>, 2, 32>,
#endif
};

#include "kernels/define_lattice_tables.h"
