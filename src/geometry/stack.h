/* The layers of a raw file, of a TIFF file, or of a folder of TIFF files. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/base/error.h"

/* Where one layer of a TIFF stack is stored. */
typedef struct {
    char *path;
    uint64_t directory; /* the offset of the page's TIFF directory in the file, in bytes */
} Page;

typedef struct {
    int cells[3];
    int bits;
    bool is_signed;
    double voxel_size[3]; /* as a TIFF file states it; NaN along an axis where it does not */
    GArray *pages;        /* of Page, for TIFF */

    /* For a raw file: the voxels, x fastest, start `raw_offset` bytes into `raw`. */
    GBytes *raw;
    uint64_t raw_offset;
    bool big_endian;
} Stack;

/* Whether a path ends in .tif or .tiff. */
bool tiff_is_named(const char *path);

/* Appends the paths of a folder's TIFF files to `paths`, which owns them, in the order of their
 * names with slice9 before slice10. A gap in their numbers is an error. */
Error *slices_list(const char *folder, GPtrArray *paths);

/* Lists the pages of a TIFF file or folder in `stack`, and checks that each is whole, without
 * reading a voxel. The caller frees `pages` and `raw`, after a failure too. */
Error *tiff_open(const char *path, Stack *stack);

/* Reads the voxels in `box`, one layer of a TIFF stack, into the caller's dense array. Any thread
 * may call it. */
Error *tiff_read(const Stack *stack, const Box *box, uint16_t *values);

/* Reads the voxels in `box`, one layer of a raw stack, into the caller's dense array. Any thread
 * may call it. */
void raw_read(const Stack *stack, const Box *box, uint16_t *values);

/* Maps a raw file, or unpacks a gzipped one, into `stack->raw`, which the caller frees. The stack
 * must have its cells, bits and byte order already. */
Error *raw_open(const char *path, Stack *stack);

/* Returns the size of a stack's voxels, uncompressed, in bytes. */
static inline double stack_bytes(const Stack *stack)
{
    return (double)stack->cells[0] * stack->cells[1] * stack->cells[2] * stack->bits / 8;
}
