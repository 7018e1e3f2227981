/* Scans whose header describes their raw voxels: MetaImage, NRRD and NumPy. */
#pragma once

#include "stack.h"

/* Whether a path has the extension of one of these formats. */
bool scan_file_is_named(const char *path);

/* Reads such a file's header into `stack`, and with `with_voxels` maps or unpacks its voxels. The
 * caller frees `stack->raw`, after a failure too. */
Error *scan_file_open(const char *path, bool with_voxels, Stack *stack);
