/* The index through which ParaView opens a series of HDF5 files. */
#pragma once

#include "lbm3d/grid/domain.h"
#include "lbm3d/io/array.h"
#include "lbm3d/io/files.h"
#include "lbm3d/io/manifest.h"
#include "lbm3d/io/patches.h"

/* One time of the series. The names must be plain ASCII. */
typedef struct {
    double time;
    const char *file;      /* in the index's folder */
    const GArray *patches; /* of FilePatch. The index shows each place once, at its finest */
    const ArraySpec *arrays;
    int array_count;
} XdmfEntry;

typedef struct {
    GString *pending;    /* the newest entries */
    FILE *written;       /* a nameless file of the earlier ones, so that memory does not grow */
    off_t written_bytes; /* of whole entries in that file */
} XdmfIndex;

/* Adds one time to an index, which starts as zeros. */
void xdmf_add(XdmfIndex *index, const XdmfEntry *entry);

/* The triangles of one body at one time. The first two arrays are its points and its triangles, and
 * the rest have a row for each triangle. */
typedef struct {
    char *name, *file; /* any text; the file is in the index's folder */
    ArraySpec arrays[16];
    int array_count;
} XdmfSurface;

/* Adds the surfaces of one time to an index, which starts as zeros. */
void xdmf_add_surfaces(XdmfIndex *index, double time, const XdmfSurface *surfaces, int count);

/* Moves the newest entries out of memory, into a nameless file beside `path`, if they are many. */
Error *xdmf_limit_memory(XdmfIndex *index, const char *path);

/* Replaces the file at `path` by the index in one rename, so that the file is valid at every
 * moment. An empty index removes the file. */
Error *xdmf_write(XdmfIndex *index, Manifest *manifest, const char *path);

/* Whether the file at `path` begins and ends as xdmf_write would have it. */
bool xdmf_is_index(const char *path);

/* Frees an index's memory and its scratch file, and leaves it empty. */
void xdmf_clear(XdmfIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(XdmfIndex, xdmf_clear)
