#include "lbm3d/io/grid_reader.h"
#include "handle.h"

#include "lbm3d/grid/domain.h"

#include <string.h>

enum { MAX_COMPONENTS = 64 };

/* Takes the result of an HDF5 call, which is negative on failure. */
static Error *check(int64_t result)
{
    g_autofree char *cause = result < 0 ? handle_failure() : NULL;
    return cause ? error_new(STATUS_INPUT, "%s", cause) : NULL;
}

Error *grid_reader_open(const char *path, GridReader *reader)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    g_auto(Handle) access = H5Pcreate(H5P_FILE_ACCESS);
    TRY(check(H5Pset_file_locking(access, false, true)));
    reader->id = H5Fopen(path, H5F_ACC_RDONLY, access);
    Error *error = check(reader->id);
    /* HDF5 marks a file that is open for writing, but gives that failure no code of its own. */
    reader->in_use = error && strstr(error->message, "already open for write");
    return error;
}

void grid_reader_close(GridReader *reader)
{
    if (reader->id > 0)
        H5Fclose(reader->id);
    reader->id = 0;
}

Error *grid_reader_attribute(const GridReader *reader, const Attribute *attribute)
{
    g_autofree char *group = g_path_get_dirname(attribute->name),
                    *name = g_path_get_basename(attribute->name);
    g_auto(Handle) opened = H5Aopen_by_name(reader->id, group, name, H5P_DEFAULT, H5P_DEFAULT);
    TRY(check(opened));
    g_auto(Handle) space = H5Aget_space(opened);
    g_auto(Handle) type = H5Aget_type(opened);
    const bool text = attribute->type == ATTRIBUTE_TEXT;
    if (H5Sget_simple_extent_npoints(space) != attribute->count || H5Tis_variable_str(type) != 0)
        return error_new(STATUS_INPUT, "its attribute %s has the wrong form", attribute->name);
    if (!text)
        return check(H5Aread(opened, handle_attribute_type(attribute->type), attribute->value));
    char **string = attribute->value;
    *string = g_malloc0(H5Tget_size(type) + 1);
    return check(H5Aread(opened, type, *string));
}

bool grid_reader_has(const GridReader *reader, const char *name)
{
    return H5Lexists(reader->id, name, H5P_DEFAULT) > 0;
}

bool grid_reader_has_attribute(const GridReader *reader, const char *name)
{
    return H5Aexists(reader->id, name) > 0;
}

static herr_t add_name(G_GNUC_UNUSED hid_t group, const char *name,
                       G_GNUC_UNUSED const H5L_info_t *info, void *names)
{
    g_ptr_array_add(names, g_strdup(name));
    return 0;
}

char **grid_reader_names(const GridReader *reader)
{
    GPtrArray *names = g_ptr_array_new();
    H5Literate(reader->id, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name, names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

Error *grid_reader_describe(const GridReader *reader, ArraySpec *array, int cells[3])
{
    g_auto(Handle) dataset = H5Dopen2(reader->id, array->name, H5P_DEFAULT);
    TRY(check(dataset));
    g_auto(Handle) space = H5Dget_space(dataset);
    g_auto(Handle) type = H5Dget_type(dataset);
    hsize_t shape[2 + H5S_MAX_RANK] = {1, 1, 1, 1};
    const int skipped = array->is_table ? 2 : 0;
    const int dimensions = skipped + H5Sget_simple_extent_dims(space, shape + skipped, NULL);
    if (array->components == 0)
        array->components = (int)CLAMP(shape[3], 1, MAX_COMPONENTS);
    bool fits =
        dimensions == (array->components > 1 ? 4 : 3) && shape[3] == (hsize_t)array->components &&
        H5Tget_class(type) == (array->is_mask || array->is_integer ? H5T_INTEGER : H5T_FLOAT);
    const hsize_t longest =
        shape[0] == 1 && shape[1] == 1 ? ARRAY_MAX_LENGTH : (hsize_t)DOMAIN_MAX_SIDE;
    for (int axis = 0; axis < 3; axis++) {
        fits = fits && shape[2 - axis] >= 1 && shape[2 - axis] <= longest;
        cells[axis] = (int)shape[2 - axis];
    }
    array->precision = H5Tget_size(type) == sizeof(double) ? PRECISION_FP64 : PRECISION_FP32;
    return fits ? NULL : error_new(STATUS_INPUT, "its array %s has the wrong form", array->name);
}

Error *grid_reader_read(const GridReader *reader, const ArraySpec *array, const Box *box,
                        void *values)
{
    g_auto(Handle) dataset = H5Dopen2(reader->id, array->name, H5P_DEFAULT);
    TRY(check(dataset));
    g_auto(Handle) in_memory = handle_array_space(array, box->cells);
    g_auto(Handle) in_file = handle_select(dataset, array, box);
    return check(
        H5Dread(dataset, handle_number_type(array), in_memory, in_file, H5P_DEFAULT, values));
}
