/* The readers of each format of scan_file.h. Each fills in a header that has its path and text. */
#pragma once

#include "scan_header.h"

/* Reads the header of a MetaImage file, .mhd or .mha. */
Error *metaimage_parse(ScanHeader *header, Stack *stack);

/* Reads the header of an NRRD file, .nrrd or .nhdr. */
Error *nrrd_parse(ScanHeader *header, Stack *stack);

/* Reads the header of a NumPy file, whose whole `content` it needs. */
Error *numpy_parse(ScanHeader *header, GBytes *content, Stack *stack);
