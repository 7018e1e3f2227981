/* The precisions in which fields are stored. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* In q16 a field's component is a word of two moments, which only lattice kernels can read. */
typedef enum { PRECISION_FP32, PRECISION_FP64, PRECISION_Q16, PRECISIONS } Precision;

/* A precision's name in case files, as a static string. */
static inline const char *precision_name(Precision precision)
{
    static const char *const names[PRECISIONS] = {"fp32", "fp64", "q16"};
    return names[precision];
}

/* The precision of the arithmetic, and of the numbers in files: fp32 for q16. */
static inline Precision precision_unpacked(Precision precision)
{
    return precision == PRECISION_Q16 ? PRECISION_FP32 : precision;
}

/* The bytes of a field's component, and of an unpacked number. */
static inline size_t precision_bytes(Precision precision)
{
    return precision == PRECISION_FP64 ? sizeof(double) : sizeof(float);
}

/* One element of an array of unpacked numbers, as a double. */
static inline double precision_read(Precision precision, const void *array, int64_t index)
{
    return precision == PRECISION_FP64 ? ((const double *)array)[index]
                                       : ((const float *)array)[index];
}

/* Sets one element of an array of unpacked numbers. */
static inline void precision_write(Precision precision, void *array, int64_t index, double value)
{
    if (precision == PRECISION_FP64)
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}
