/* The body that holds each cell's centre, in a box and a border of one cell round it. */
#pragma once

#include "trace.h"

typedef struct {
    Box box;        /* without the border */
    uint16_t *body; /* as in Voxels; zero beyond a face that is not periodic */
} BodyMask;

/* Finds the body at each cell of `box` and its border, on all threads. The caller frees
 * `mask->body`, after a failure too. */
Error *mask_build(const Scene *scene, const Box *box, BodyMask *mask);

/* Returns the mask as a dense array of the box without its border, which the caller frees. The mask
 * is left empty. */
uint16_t *mask_strip_border(BodyMask *mask);

/* Returns the mask's entry for the domain's cell (x, y, z), which lies in the box or its border. */
static inline uint16_t *mask_at(const BodyMask *mask, int x, int y, int z)
{
    const int *first = mask->box.first, *cells = mask->box.cells;
    const int64_t row = (int64_t)(z - first[2] + 1) * (cells[1] + 2) + (y - first[1] + 1);
    return &mask->body[row * (cells[0] + 2) + (x - first[0] + 1)];
}
