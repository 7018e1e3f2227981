/* The index through which ParaView opens a series of HDF5 files. */
#pragma once

#include "lbm3d/grid/domain.h"
#include "lbm3d/io/array.h"

/* One time of the series. The names must be plain ASCII. */
typedef struct {
    double time;
    const char *file; /* in the index's folder */
    const Domain *domain;
    const ArraySpec *arrays;
    int array_count;
} XdmfEntry;

/* Appends an entry's text to those before it. */
void xdmf_describe(GString *entries, const XdmfEntry *entry);

/* Replaces the index in one move, so that it is valid at every moment. */
Error *xdmf_write(const char *path, const GString *entries);
