/* What the CPU step needs of the compiler and the processor in order to run at speed. */
#pragma once

#include "kernels/primitives/real.h"

#include <string.h>

enum { CACHE_LINE = 64, LINE_REALS = CACHE_LINE / sizeof(real) };

#ifdef __clang__
#define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

/* A loop over the numbers of a cache line. GCC would unroll a short one, and not vectorise it. */
#define FOR_LINE(x)                                                                                \
    INDEPENDENT_ITERATIONS                                                                         \
    _Pragma("GCC unroll 1") for (int(x) = 0; (x) < LINE_REALS; (x)++)

/* Starts a cache line on its way into the first-level cache. */
KERNEL_INLINE void line_prefetch(const Word *line)
{
    __builtin_prefetch(line, 0, 3);
}

/* Starts the `count` words of a cell on their way, each in a cache line of its own. */
KERNEL_INLINE void cell_prefetch(const Word *cell, int component_stride, int count)
{
    for (int k = 0; k < count; k++, cell += component_stride)
        line_prefetch(cell);
}

/* `pointer`, with its origin hidden from the compiler, which then reaches every array behind it by
 * a constant offset. Otherwise it keeps a pointer for each, and they overflow the registers. */
#define OPAQUE(pointer)                                                                            \
    __extension__({                                                                                \
        __auto_type hidden = (pointer);                                                            \
        __asm__("" : "+r"(hidden));                                                                \
        hidden;                                                                                    \
    })

#ifdef __x86_64__

#include <pmmintrin.h>

/* One binary serves every processor: the loader picks the widest clone that it can run. An
 * unoptimised build has no use for clones, and Clang 14, which builds the fuzz targets, cannot link
 * them. */
#ifdef __OPTIMIZE__
#define VECTOR_CLONES __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTOR_CLONES
#endif

/* Makes this thread flush subnormal numbers to zero: the front of a disturbance is full of them,
 * and they are very slow. Returns the thread's former mode, for simd_end. */
static inline unsigned simd_begin(void)
{
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
}

/* Completes this thread's streaming stores, and restores the mode that simd_begin returned. */
static inline void simd_end(unsigned mode)
{
    _mm_sfence();
    _mm_setcsr(mode);
}

/* Writes an aligned cache line straight to memory, without reading it first. Narrow stores overflow
 * the processor's queue for them. A clone cannot choose an intrinsic, so the wide ones are
 * assembly. */
KERNEL_INLINE void line_stream(Word *to, const Word *from)
{
    typedef Word Line[LINE_REALS];
    if (__builtin_cpu_supports("avx2")) {
        __asm__("vmovaps (%2), %%ymm15; vmovntps %%ymm15, (%1);"
                "vmovaps 32(%2), %%ymm15; vmovntps %%ymm15, 32(%1)"
                : "=m"(*(Line *)to)
                : "r"(to), "r"(from), "m"(*(const Line *)from)
                : "xmm15");
        return;
    }
    UNROLL
    for (size_t i = 0; i < CACHE_LINE / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)to + i, _mm_load_si128((const __m128i *)from + i));
}

#else

#define VECTOR_CLONES

#ifdef __aarch64__

/* Flushes subnormal operands and results to zero, as on x86, so that both give the same bits.
 * Returns the thread's mode for simd_end. */
static inline unsigned simd_begin(void)
{
    enum { FPCR_FLUSH_TO_ZERO = 1 << 24 };
    unsigned long mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | FPCR_FLUSH_TO_ZERO) : "memory");
    return (unsigned)mode;
}

/* Restores the floating-point mode that simd_begin returned. */
static inline void simd_end(unsigned mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"((unsigned long)mode) : "memory");
}

#else

/* Does nothing: other processors keep their handling of subnormal numbers. */
static inline unsigned simd_begin(void)
{
    return 0;
}

/* Does nothing, since simd_begin changed no mode. */
static inline void simd_end(unsigned mode)
{
    (void)mode;
}

#endif

/* Copies one cache line, with ordinary stores. */
KERNEL_INLINE void line_stream(Word *to, const Word *from)
{
    memcpy(to, from, CACHE_LINE);
}

#endif
