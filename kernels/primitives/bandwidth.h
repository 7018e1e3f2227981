/* Kernels that only move memory, to measure how fast it can move. */
#pragma once

#include "kernels/primitives/portable.h"

enum { BANDWIDTH_BLOCK = 1024 }; /* an array has a whole number of these floats */

KERNEL_INLINE float bandwidth_pattern(size_t index)
{
    return (float)(index % 65521);
}

KERNEL_INLINE float bandwidth_triad(float b, float c)
{
    return b + 3 * c;
}

/* They run on the default stream. */
typedef struct {
    void (*fill)(float *a, size_t count); /* with the pattern */
    void (*copy)(float *a, const float *b, size_t count);
    void (*triad)(float *a, const float *b, const float *c, size_t count);
} BandwidthKernels;

/* The table of one back end. */
const BandwidthKernels *bandwidth_kernels(bool on_gpu);

#ifdef __cplusplus
extern "C" {
#endif
const BandwidthKernels *bandwidth_kernels_cpu(void);
const BandwidthKernels *bandwidth_kernels_cuda(void);
#ifdef __cplusplus
}
#endif
