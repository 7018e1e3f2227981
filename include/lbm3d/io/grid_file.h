/* An HDF5 file of arrays over a whole grid, which all ranks write together.
 *
 * A failure leaves the file open, because HDF5 can hang or crash in closing it; the program must
 * then end without shutting MPI down. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/io/array.h"
#include "lbm3d/parallel/world.h"

#include <hdf5.h>

/* A root attribute: one integer, or `count` doubles. */
typedef struct {
    const char *name;
    const int64_t *integer;
    const double *numbers;
    int count;
} Attribute;

typedef struct {
    const int *cells;
    const ArraySpec *arrays;
    int array_count;
    const Attribute *attributes;
    int attribute_count;
} GridLayout;

typedef struct {
    const World *world;
    char *path;
    hid_t id;
    bool partial; /* it has yet to get its final name */
} GridFile;

/* Collective. Lays the file out under its partial name, and reserves its space on the disk. */
Error *grid_file_create(const World *world, const char *path, const GridLayout *layout,
                        GridFile *file);

/* Writes a dense array of the cells of `box`, which is not strided. */
Error *grid_file_write(GridFile *file, const ArraySpec *array, const Box *box, const void *values);

/* Collective. Closes the file and gives it its final name. */
Error *grid_file_finish(GridFile *file);

/* Removes the file if it was not finished. */
void grid_file_clear(GridFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GridFile, grid_file_clear)

/* True after a failure that left a file open. */
bool grid_files_left_open(void);
