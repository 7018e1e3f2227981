/* Reads a file of grid_file.h. Each rank opens it for itself. A file that is not as expected gives
 * STATUS_INPUT, with a message that does not repeat its path. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/io/array.h"

#include <hdf5.h>

typedef struct {
    hid_t id;
    bool in_use; /* opening failed because another program has the file open for writing */
} GridReader;

Error *grid_reader_open(const char *path, GridReader *reader);
void grid_reader_close(GridReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GridReader, grid_reader_close)

Error *grid_reader_attribute(const GridReader *reader, const Attribute *attribute);

bool grid_reader_has(const GridReader *reader, const char *name);
bool grid_reader_has_attribute(const GridReader *reader, const char *name);

/* The names of the file's arrays, ending with NULL. The caller frees them with g_strfreev. */
char **grid_reader_names(const GridReader *reader);

/* Given an array's name, finds its precision and its cells, and its components if they are zero. */
Error *grid_reader_describe(const GridReader *reader, ArraySpec *array, int cells[3]);

Error *grid_reader_read(const GridReader *reader, const ArraySpec *array, const Box *box,
                        void *values);
