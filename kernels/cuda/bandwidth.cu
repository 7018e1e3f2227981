/* The bandwidth kernels for a GPU. A thread moves sixteen bytes of each array. */
#include "kernels/primitives/bandwidth.h"

constexpr int THREADS = BANDWIDTH_BLOCK / 4;

static __device__ size_t thread_index()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __global__ void fill_kernel(float *a)
{
    a[thread_index()] = bandwidth_pattern(thread_index());
}

static __global__ void copy_kernel(float4 *a, const float4 *b)
{
    a[thread_index()] = b[thread_index()];
}

static __global__ void triad_kernel(float4 *a, const float4 *b, const float4 *c)
{
    const float4 u = b[thread_index()], v = c[thread_index()];
    a[thread_index()] = {bandwidth_triad(u.x, v.x), bandwidth_triad(u.y, v.y),
                         bandwidth_triad(u.z, v.z), bandwidth_triad(u.w, v.w)};
}

static void fill(float *a, size_t count)
{
    fill_kernel<<<count / THREADS, THREADS>>>(a);
}

static void copy(float *a, const float *b, size_t count)
{
    copy_kernel<<<count / BANDWIDTH_BLOCK, THREADS>>>((float4 *)a, (const float4 *)b);
}

static void triad(float *a, const float *b, const float *c, size_t count)
{
    triad_kernel<<<count / BANDWIDTH_BLOCK, THREADS>>>((float4 *)a, (const float4 *)b,
                                                       (const float4 *)c);
}

const BandwidthKernels *KERNEL_TABLE(void)
{
    static const BandwidthKernels table = {fill, copy, triad};
    return &table;
}
