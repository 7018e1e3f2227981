/* The layers of a raw file with or without a header, of a TIFF file, or of a folder of TIFF files.
 */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/base/error.h"

/* Where one layer of a TIFF stack is stored. */
typedef struct {
    char *path;
    uint64_t directory; /* the offset of the page's TIFF directory in the file, in bytes */
} Page;

typedef enum { VOXEL_UNSIGNED, VOXEL_SIGNED, VOXEL_REAL } VoxelKind;

/* What a voxel is read as. Up to 16 bits, that is its stored bits. A wider voxel gives its number
 * if that is whole and from 0 to UINT16_MAX, and otherwise one of these two. */
typedef uint32_t VoxelCode;
enum { CODE_BELOW_THRESHOLD = UINT16_MAX + 1, CODE_OTHER, VOXEL_CODES };

typedef struct {
    int cells[3];
    int bits;
    VoxelKind kind;
    double threshold;     /* for CODE_BELOW_THRESHOLD */
    double *range;        /* that stack_code widens to the numbers of wide voxels; or NULL */
    double voxel_size[3]; /* as the file states it; not above zero, or NaN, where it does not */
    /* Their unit in metres: zero if none is named, and NaN if it is no known length. */
    double unit;
    GArray *pages; /* of Page, for TIFF */

    /* For a raw file: the voxels start `raw_offset` bytes into `raw`. */
    GBytes *raw;
    uint64_t raw_offset;
    bool big_endian, z_fastest;
} Stack;

/* The code of the voxel at `bytes`, of 8 bits or more. */
VoxelCode stack_code(const Stack *stack, const uint8_t *bytes, bool big_endian);

/* The metres in the unit of length whose name starts a text; NaN if it is none that is known. */
double stack_unit(const char *text);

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
Error *tiff_read(const Stack *stack, const Box *box, VoxelCode *values);

/* Reads the voxels in `box`, one layer of a raw stack, into the caller's dense array. Any thread
 * may call it. */
void raw_read(const Stack *stack, const Box *box, VoxelCode *values);

/* Maps a raw file, or unpacks a gzipped one, into `stack->raw`, which the caller frees. The stack
 * must have its cells, bits, byte order and offset already. */
Error *raw_open(const char *path, Stack *stack);

/* Returns the size of a stack's voxels, uncompressed, in bytes. */
static inline double stack_bytes(const Stack *stack)
{
    return (double)stack->cells[0] * stack->cells[1] * stack->cells[2] * stack->bits / 8;
}
