/* An image, cropped, with one voxel for each cell of the domain. */
#pragma once

#include "stack.h"

#include "lbm3d/geometry/options.h"

typedef struct Image {
    Stack stack;
    Box crop;
    bool solid[VOXEL_CODES]; /* by VoxelCode */
} Image;

/* Opens a body's image as a new `*image`, which the caller frees, after a failure too. `key` names
 * the body in errors, as in "geometry.[2]". */
Error *image_open(const BodyOptions *options, const char *key, Image **image);

/* Frees an image, which may be NULL. */
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* Sets `cells` to the number of voxels along each axis of a body's image, after its crop. It also
 * gives the size that the file states for them. A raw file is not opened. */
Error *image_measure(const BodyOptions *options, const char *key, int cells[3], StatedSize *size);

/* Reads the voxel values in `box`, one layer of the domain's cells, into the caller's dense array.
 * Any thread may call it. */
Error *image_read(const Image *image, const Box *box, VoxelCode *values);

/* Sets `held[value]` for each voxel value in a box of the domain's cells, on all threads. */
Error *image_find_values(const Image *image, const Box *box, bool held[VOXEL_CODES]);

/* Appends the distinct values of the cropped image to `text`, as in "0, 1, 255". */
Error *image_list_values(const Image *image, GString *text);
