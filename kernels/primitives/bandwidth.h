/* Kernels that only move memory, to measure how fast it can move. */
#pragma once

#include "kernels/primitives/portable.h"

enum { BANDWIDTH_BLOCK = 1024 }; /* an array's length is a multiple of this many floats */

/* The value that `fill` writes at an index, by which a copy can be checked. */
KERNEL_INLINE float bandwidth_pattern(size_t index)
{
    return (float)(index % 65521);
}

/* The triad of the STREAM benchmark, for one element. */
KERNEL_INLINE float bandwidth_triad(float b, float c)
{
    return b + 3 * c;
}

/* The bandwidth kernels, which run on the default stream. */
typedef struct {
    void (*fill)(float *a, size_t count); /* with bandwidth_pattern */
    void (*copy)(float *a, const float *b, size_t count);
    void (*triad)(float *a, const float *b, const float *c, size_t count);
} BandwidthKernels;

/* The static table of bandwidth kernels for one back end. */
const BandwidthKernels *bandwidth_kernels(bool on_gpu);

#ifdef __cplusplus
extern "C" {
#endif
/* The static table of bandwidth kernels for a CPU. */
const BandwidthKernels *bandwidth_kernels_cpu(void);

/* The static table of bandwidth kernels for a GPU; only in a build with CUDA. */
const BandwidthKernels *bandwidth_kernels_cuda(void);
#ifdef __cplusplus
}
#endif
