/* The arithmetic type. The build compiles the kernels for each value of REAL_BITS, and for q16. */
#pragma once

#include "kernels/primitives/portable.h"

#include <math.h>

#if REAL_BITS == 64
typedef double real;
#define REAL_ABS fabs
#define REAL_COPYSIGN copysign
#define REAL_SQRT sqrt
#elif REAL_BITS == 32
typedef float real;
#define REAL_ABS fabsf
#define REAL_COPYSIGN copysignf
#define REAL_SQRT sqrtf
#else
#error "REAL_BITS must be 32 or 64"
#endif

#define REAL(value) ((real)(value))

/* A component of a field. */
#ifdef STORE_Q16
typedef uint32_t Word;
#else
typedef real Word;
#endif

/* Only q16 on a GPU is bound by arithmetic. There a b + c is fused, and an inverse or a root may be
 * wrong in its last bits. The compilers fuse nothing of their own accord, since they might do so in
 * one kernel and not in another. */
#if defined(STORE_Q16) && defined(__CUDA_ARCH__)
#define real_mad(a, b, c) fmaf(a, b, c)
#define real_inverse(value) __fdividef(1, value)
#define real_larger(a, b) fmaxf(a, b)
KERNEL_INLINE float real_root(float value)
{
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}
#else
#define real_mad(a, b, c) ((a) * (b) + (c))
#define real_inverse(value) (1 / (value))
#define real_larger(a, b) ((a) > (b) ? (a) : (b))
#define real_root(value) REAL_SQRT(value)
#endif
