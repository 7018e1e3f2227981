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
#if __CUDA_ARCH__ >=                                                                               \
    700 /* additions to one address take turns, so a warp first adds its own terms */
    if (__match_any_sync(__activemask(), (unsigned long long)sum) == ~0U) {
        for (int apart = warpSize / 2; apart > 0; apart /= 2)
            term += __shfl_xor_sync(~0U, term, apart);
        if (((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize)
            return;
    }
#endif
    atomicAdd(sum, term);
#else
#ifdef _OPENMP
#pragma omp atomic
#endif
    *sum += term;
#endif
}
