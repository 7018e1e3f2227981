/* What reading and writing HDF5 share. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/io/array.h"

#include <hdf5.h>

/* An HDF5 identifier that g_auto closes. */
typedef hid_t Handle;

/* Closes an HDF5 identifier if it is valid, ignoring any failure. */
static inline void handle_close(const Handle *handle)
{
    if (*handle >= 0)
        H5Idec_ref(*handle);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handle, handle_close)

/* Takes the identifier out of a handle, for a caller that closes it itself to learn the result. */
static inline hid_t handle_steal(Handle *handle)
{
    const hid_t id = *handle;
    *handle = H5I_INVALID_HID;
    return id;
}

/* The innermost cause of the last HDF5 call's failure. The caller frees the text with g_free. */
char *handle_failure(void);

/* The HDF5 type of an array's numbers. It is a constant, and must not be closed. */
hid_t handle_number_type(const ArraySpec *array);

/* The HDF5 type of an attribute. It is a constant, and must not be closed. */
hid_t handle_attribute_type(AttributeType type);

/* Makes the HDF5 dataspace of an array over these cells. The caller closes it. */
hid_t handle_array_space(const ArraySpec *array, const int cells[3]);

/* Makes a dataset's dataspace with the cells of `box` selected, which is not strided. The caller
 * closes the dataspace. */
hid_t handle_select(hid_t dataset, const ArraySpec *array, const Box *box);
