/* The bytes of a mesh or image file, plain or gzipped. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

/* Maps a regular file into memory. The caller owns `*bytes`. */
Error *input_file_map(const char *path, GBytes **bytes);

/* Whether a file's bytes start as gzip's do. */
bool input_file_is_gzip(GBytes *bytes);

/* Replaces `*bytes` by the unpacked content of a gzipped file. Content of more than `limit` bytes
 * is bad input, for which `remedy` is advised. Content that does not fit in the host's memory is
 * refused with status 1. */
Error *input_file_unpack(const char *path, double limit, const char *remedy, GBytes **bytes);

/* Whether a path ends in `extension`, such as ".obj", in any letter case and before any ".gz". */
bool input_file_is_named(const char *path, const char *extension);
