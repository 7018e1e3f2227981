/* What lets one header be both C11 and CUDA. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define KERNEL_INLINE static __host__ __device__ __forceinline__
#else
#define KERNEL_INLINE static inline __attribute__((always_inline))
#endif

/* For a function that few cells need but many places call. Inlining such functions would triple the
 * compile time. */
#ifdef __CUDACC__
#define KERNEL_RARE [[maybe_unused]] static __host__ __device__ __noinline__
#else
#define KERNEL_RARE static __attribute__((noinline, unused))
#endif

/* Loops over links and moments must unroll, so that their tables fold into the arithmetic. */
#if defined(__CUDA_ARCH__)
#define UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || !defined(__OPTIMIZE__)
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 19")
#endif

/* The index of the lowest bit in a mask that is not empty. */
KERNEL_INLINE int lowest_bit(unsigned mask)
{
#ifdef __CUDA_ARCH__
    return __ffs((int)mask) - 1;
#else
    return __builtin_ctz(mask);
#endif
}

/* How many bits of a mask are set. */
KERNEL_INLINE int bit_count(unsigned mask)
{
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    /* Compilers know this for one instruction, and lacking that their built-in is a call. */
    mask -= mask >> 1 & 0x55555555;
    mask = (mask & 0x33333333) + (mask >> 2 & 0x33333333);
    return (int)(((mask + (mask >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
#endif
}

/* The smaller of two integers. */
KERNEL_INLINE int int_min(int a, int b)
{
    return a < b ? a : b;
}

/* How many pieces of `size` it takes to cover `count`. */
KERNEL_INLINE int pieces(int count, int size)
{
    return (count + size - 1) / size;
}
