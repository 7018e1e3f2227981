/* 3-vectors, held as plain arrays. */
#pragma once

#include <math.h>

#define AXIS_NAMES "xyz"

/* The Euclidean length of a vector, without overflow in the squares. */
static inline double vector_length(const double v[3])
{
    return hypot(hypot(v[0], v[1]), v[2]);
}

/* The scalar product of two vectors. */
static inline double vector_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The distance between two points. */
static inline double vector_distance(const double a[3], const double b[3])
{
    return vector_length((const double[3]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

/* How far a point lies from `origin` along a unit vector. */
static inline double vector_height(const double point[3], const double origin[3],
                                   const double along[3])
{
    return vector_dot(
        (const double[3]){point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]}, along);
}

/* The axis with the most cells; the first such axis in a tie. */
static inline int longest_axis(const int cells[3])
{
    const int longer = cells[1] > cells[0] ? 1 : 0;
    return cells[2] > cells[longer] ? 2 : longer;
}
