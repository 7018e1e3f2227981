/* An image, cropped, with one voxel for each cell of the domain. */
#pragma once

#include "stack.h"

#include "lbm3d/geometry/options.h"

enum { IMAGE_VALUES = UINT16_MAX + 1 };

typedef struct Image {
    Stack stack;
    Box crop;
    bool solid[IMAGE_VALUES];
} Image;

/* `key` is the body's, as in "geometry.[2]". After a failure the image must still be freed. */
Error *image_open(const BodyOptions *options, const char *key, Image **image);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* The voxels of an image along each axis, after its crop. A raw file is not opened. */
Error *image_measure(const BodyOptions *options, const char *key, int cells[3]);

/* Fills a dense array from a box of the domain that is one layer thick, on any thread. */
Error *image_read(const Image *image, const Box *box, uint16_t *values);

/* Sets `held[value]` for each value in a box of the domain, on all threads. */
Error *image_find_values(const Image *image, const Box *box, bool held[IMAGE_VALUES]);

/* Appends the values of the whole image, as in "0, 1, 255". */
Error *image_list_values(const Image *image, GString *text);
