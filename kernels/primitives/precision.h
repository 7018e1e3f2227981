/* The precisions in which fields are stored. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* In q16 a field's component is a word of two moments, which only the lattice's kernels can read.
 */
typedef enum { PRECISION_FP32, PRECISION_FP64, PRECISION_Q16, PRECISIONS } Precision;

static inline const char *precision_name(Precision precision)
{
    static const char *const names[PRECISIONS] = {"fp32", "fp64", "q16"};
    return names[precision];
}

/* Of the arithmetic, and of the numbers in files. */
static inline Precision precision_unpacked(Precision precision)
{
    return precision == PRECISION_Q16 ? PRECISION_FP32 : precision;
}

/* Of a component, and of an unpacked number. */
static inline size_t precision_bytes(Precision precision)
{
    return precision == PRECISION_FP64 ? sizeof(double) : sizeof(float);
}

static inline double precision_read(Precision precision, const void *array, int64_t index)
{
    return precision == PRECISION_FP64 ? ((const double *)array)[index]
                                       : ((const float *)array)[index];
}
