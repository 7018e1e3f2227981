/* Sums that any threads add to, with the same bits in any order. */
#pragma once

#include "kernels/primitives/portable.h"

#include <math.h>

/* Adds a term to *sum, atomically. Terms are rounded to multiples of 2^-38, so the additions are
 * exact while the sum stays below 32,768. */
KERNEL_INLINE void exact_sum_add(double *sum, double term)
{
    term = rint(term * 0x1p38) * 0x1p-38;
#ifdef __CUDA_ARCH__
    atomicAdd(sum, term);
#else
#ifdef _OPENMP
#pragma omp atomic
#endif
    *sum += term;
#endif
}
