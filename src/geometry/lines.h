/* Links lie end to end on lattice lines, so a shape need only say where those lines are inside it.
 * Lengths are in cells, and the centre of cell (i, j, k) is the point (i, j, k). */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    double min[3], max[3];
} Bounds;

/* Parallel lines in one layer of cells. At position t, line number n passes through the point with
 * x[along] = t, x[across] = n + slope * t and x[normal] = layer. */
typedef struct {
    int along, across, normal, slope;
    int64_t layer;
    int64_t first, last;
} Lines;

/* In place of a part's number: a surface that has no inside, and a closed part that is solid though
 * its mesh is inverted. */
enum { SHEET = -1, OBSTACLE = -2 };

/* A length of nothing but ties: far above round-off and the nudge of shape.c, far below a cell. */
#define SPAN_TIE 1e-6

/* A stretch of one line. That of a sheet has no length. */
typedef struct {
    int64_t line;
    double from, to;
    int part, triangle; /* of a mesh */
    uint16_t body[2];   /* the indices of the bodies whose walls are at `from` and at `to` */
} Span;

/* The number of the line through a point of the layer; a whole number only at a lattice line. */
static inline double lines_number(const Lines *lines, const double point[3])
{
    return point[lines->across] - lines->slope * point[lines->along];
}

/* For sorting: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
