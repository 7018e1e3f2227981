/* Noting the first thing that went wrong, from any thread. */
#pragma once

#include "kernels/primitives/portable.h"

/* Lowers *fault to `code`, atomically, if it is higher. */
KERNEL_INLINE void fault_report(uint64_t *fault, uint64_t code)
{
#ifdef __CUDA_ARCH__
    if (code < *(volatile uint64_t *)fault) /* every cell of a diverged flow reports */
        atomicMin((unsigned long long *)fault, code);
#else
#ifdef _OPENMP
#pragma omp critical
#endif
    *fault = code < *fault ? code : *fault;
#endif
}
