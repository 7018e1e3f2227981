/* Prints what becomes of subnormal operands and results before, within and after the CPU step's
 * floating-point mode: a 1 for each that is kept, and a 0 for each that is flushed to zero. */
#include "kernels/cpu/simd.h"

#include <float.h>
#include <stdio.h>

static void report(void)
{
    volatile float least = FLT_MIN, subnormal = FLT_TRUE_MIN;
    volatile double least_double = DBL_MIN;
    volatile float result = least / 4, from_operand = subnormal * 1e30F;
    volatile double result_double = least_double / 4;
    printf("%d%d%d\n", result != 0, from_operand != 0, result_double != 0);
}

int main(void)
{
    report();
    const unsigned mode = simd_begin();
    report();
    simd_end(mode);
    report();
    return 0;
}
