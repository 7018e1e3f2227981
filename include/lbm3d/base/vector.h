/* 3-vectors, held as plain arrays. */
#pragma once

#include <math.h>

#define AXIS_NAMES "xyz"

/* The Euclidean length of a vector, without overflow in the squares. */
static inline double vector_length(const double v[3])
{
    return hypot(hypot(v[0], v[1]), v[2]);
}

/* The axis with the most cells; the first such axis in a tie. */
static inline int longest_axis(const int cells[3])
{
    const int longer = cells[1] > cells[0] ? 1 : 0;
    return cells[2] > cells[longer] ? 2 : longer;
}
