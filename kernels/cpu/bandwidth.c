/* The bandwidth kernels for a CPU. Like the step, they write without first reading. */
#include "kernels/primitives/bandwidth.h"
#include "kernels/cpu/simd.h"

static void fill(float *a, size_t count)
{
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        a[i] = bandwidth_pattern(i);
}

static void copy(float *a, const float *b, size_t count)
{
#pragma omp parallel for
    for (size_t i = 0; i < count; i += LINE_REALS)
        line_stream(a + i, b + i);
}

VECTOR_CLONES static void triad_block(float *a, const float *b, const float *c)
{
    for (int i = 0; i < BANDWIDTH_BLOCK; i += LINE_REALS) {
        _Alignas(CACHE_LINE) float line[LINE_REALS];
        FOR_LINE (x)
            line[x] = bandwidth_triad(b[i + x], c[i + x]);
        line_stream(a + i, line);
    }
}

static void triad(float *a, const float *b, const float *c, size_t count)
{
#pragma omp parallel for
    for (size_t i = 0; i < count; i += BANDWIDTH_BLOCK)
        triad_block(a + i, b + i, c + i);
}

const BandwidthKernels *KERNEL_TABLE(void)
{
    static const BandwidthKernels table = {fill, copy, triad};
    return &table;
}
