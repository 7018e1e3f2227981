/* What the readers of the headers of scan_file.h share. */
#pragma once

#include "stack.h"

/* What a header says beyond its Stack. */
typedef struct {
    const char *path;
    char *text;      /* the start of the file, up to any zero byte */
    char *data_file; /* as the header names it; NULL if the voxels follow the header */
    size_t length;   /* of the header, in bytes */
    double skip;     /* bytes before the voxels; -1 if those end with the file */
    bool compressed; /* by zlib or gzip */
} ScanHeader;

/* The first group of a pattern's first match in a header's text, in any letter case and with ^ and
 * $ at each line; NULL without a match. The caller frees it. */
char *scan_header_find(const ScanHeader *header, const char *pattern);

/* Reads up to `most` of the numbers in a text, which may be NULL, and returns how many it has. */
int scan_header_numbers(const char *text, double *numbers, int most);

/* Sets the stack's cells from the two or three numbers in a text, which run from x on or `from_z`.
 */
Error *scan_header_take_cells(const ScanHeader *header, const char *text, bool from_z,
                              Stack *stack);

/* Makes the error for a header whose `field` has a value, perhaps NULL, that cannot be read. */
Error *scan_header_refuse(const ScanHeader *header, const char *field, const char *value,
                          const char *remedy);
