#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/io/array.h"

/* The checksum of the dense `values` of a box: the sum, modulo 2^64, of the XXH64 of each cell's
 * bytes, seeded with the cell's index in `whole`. So the checksums of any boxes that tile the whole
 * add up to the same number. */
uint64_t checksum_cells(const ArraySpec *array, const Box *whole, const Box *box,
                        const void *values);

/* The XXH64 of a string, with a seed of zero. */
uint64_t checksum_text(const char *text);

/* A hash of a regular file's size and content: all of it up to 4 MiB, and beyond that 64 evenly
 * spaced blocks of 64 KiB, the first and the last among them. False if the file cannot be read. */
bool checksum_file(const char *path, uint64_t *checksum);
