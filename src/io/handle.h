/* What reading and writing HDF5 share. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/io/array.h"

#include <hdf5.h>

/* An identifier that closes itself. */
typedef hid_t Handle;

static inline void handle_close(const Handle *handle)
{
    if (*handle >= 0)
        H5Idec_ref(*handle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handle, handle_close)

/* For a caller that closes the identifier itself, to learn the result. */
static inline hid_t handle_steal(Handle *handle)
{
    const hid_t id = *handle;
    *handle = H5I_INVALID_HID;
    return id;
}

/* The innermost cause of the last HDF5 call's failure. */
char *handle_failure(void);

/* These two are constants, and are not closed. */
hid_t handle_number_type(const ArraySpec *array);
hid_t handle_attribute_type(AttributeType type);

hid_t handle_array_space(const ArraySpec *array, const int cells[3]);

/* The dataset's space, with the cells of `box` selected. The box is not strided. */
hid_t handle_select(hid_t dataset, const ArraySpec *array, const Box *box);
