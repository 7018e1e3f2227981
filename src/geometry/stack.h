/* The layers of a raw file, of a TIFF file, or of a folder of TIFF files. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/base/error.h"

typedef struct {
    char *path;
    uint64_t directory; /* its offset in the file */
} Page;

typedef struct {
    int cells[3];
    int bits;
    bool is_signed;
    double voxel_size[3]; /* as a TIFF file states it; NaN along an axis where it does not */
    GArray *pages;        /* of Page, for TIFF */

    /* Otherwise the voxels follow one another in this, x fastest. */
    GBytes *raw;
    uint64_t raw_offset;
    bool big_endian;
} Stack;

/* Whether it ends in .tif or .tiff. */
bool tiff_is_named(const char *path);

/* Appends those of a folder in the order of their names, with slice9 before slice10. A gap in their
 * numbers is an error. */
Error *slices_list(const char *folder, GPtrArray *paths);

/* Checks that every page is whole, and reads no voxel. After a failure the stack must still be
 * cleared. */
Error *tiff_open(const char *path, Stack *stack);

/* Both fill a dense array from a box one layer thick, on any thread. */
Error *tiff_read(const Stack *stack, const Box *box, uint16_t *values);
void raw_read(const Stack *stack, const Box *box, uint16_t *values);

/* Maps a raw file, or unpacks a gzipped one. The caller has filled in the cells, the bits and the
 * byte order. */
Error *raw_open(const char *path, Stack *stack);

static inline double stack_bytes(const Stack *stack)
{
    return (double)stack->cells[0] * stack->cells[1] * stack->cells[2] * stack->bits / 8;
}
