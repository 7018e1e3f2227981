/* HDF5 identifiers that close themselves, and HDF5's own account of a failure. */
#pragma once

#include <glib.h>
#include <hdf5.h>

typedef hid_t Handle;

static inline void handle_close(const Handle *handle)
{
    if (*handle >= 0)
        H5Idec_ref(*handle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handle, handle_close)

/* The innermost cause of the last HDF5 call's failure. */
char *handle_failure(void);
