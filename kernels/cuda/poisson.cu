/* The Poisson kernels for a GPU. */

#ifdef DENSE_FIELDS /* lets the compiler spend registers on starting a pencil's loads together */
#define LAUNCH_BOUNDS __launch_bounds__(LAUNCH_THREADS, 2)
#endif

#include "kernels/cuda/launch.cuh"

#include "kernels/poisson/define_table.h"
