/* The input is a list of changes to a checkpoint's header, from which a run then restarts. They are
 * made through HDF5, whose own checksums would stop nearly any change to the file's bytes. */
#include "target.h"

#include <hdf5.h>
#include <string.h>

#define BOX                                                                                        \
    "domain = { cells = [6, 3, 2]; spacing = 1; }; output = { fields = []; pictures = false; };"   \
    "geometry = ( { name = \"a\"; type = \"box\"; min = [2, 0, 0]; max = [3, 1, 1]; } );"

typedef struct {
    const char *text, *first_part, *second_part;
    char *checkpoint;
    size_t bytes;
} Start;

typedef enum { SET_NUMBER, SET_FORM, REMOVE, CHANGES } Change;

typedef struct {
    uint8_t change, attribute, element;
    uint8_t bits[8];
} Edit;

static void make_checkpoint(Start *start)
{
    target_run(false, start->first_part, NULL);
    const bool made =
        g_file_get_contents("out/checkpoint_000000002.h5", &start->checkpoint, &start->bytes, NULL);
    g_assert(made);
}

/* The bits go in as the attribute's own type. */
static void set_number(hid_t file, const char *name, const Edit *edit)
{
    const hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), type = H5Aget_type(attribute);
    const size_t size = H5Aget_storage_size(attribute), words = size / sizeof edit->bits;
    g_autofree uint8_t *content = g_malloc(size);
    if (words && H5Aread(attribute, type, content) >= 0) {
        memcpy(content + edit->element % words * sizeof edit->bits, edit->bits, sizeof edit->bits);
        H5Awrite(attribute, type, content);
    }
    H5Tclose(type);
    H5Aclose(attribute);
}

static void add_in_other_form(hid_t file, const char *name, const Edit *edit)
{
    const hid_t types[] = {H5T_NATIVE_INT8, H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT, H5T_C_S1};
    const hid_t space = H5Screate_simple(1, &(hsize_t){edit->bits[0] % 20}, NULL);
    H5Aclose(H5Acreate2(file, name, types[edit->element % G_N_ELEMENTS(types)], space, H5P_DEFAULT,
                        H5P_DEFAULT));
    H5Sclose(space);
}

static void apply(hid_t file, const Edit *edit)
{
    char name[64];
    if (H5Aget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, edit->attribute % 64, name,
                           sizeof name, H5P_DEFAULT) < 0)
        return;
    if (edit->change % CHANGES == SET_NUMBER)
        set_number(file, name, edit);
    else
        H5Adelete(file, name);
    if (edit->change % CHANGES == SET_FORM)
        add_in_other_form(file, name, edit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Start starts[] = {
        {BOX "fluid = { viscosity = 0.1; }; time = { steps = 2; steady = 1e-6; };"
             "averages = { start = 0; }; boundaries = {"
             "x_min = { type = \"velocity\"; velocity = [1, 0, 0]; };"
             "x_max = { type = \"pressure\"; sponge = 2; }; };",
         NULL, "time.steps=3", NULL, 0},
        {BOX "permeability = { axes = \"xy\"; }; checkpoint = { every_steps = 2; };",
         "permeability.max_steps=2", "permeability.max_steps=3", NULL, 0},
    };
    if (!size)
        return 0;
    Start *start = &starts[data[0] % G_N_ELEMENTS(starts)];
    target_write("case.cfg", start->text, strlen(start->text));
    if (!start->checkpoint)
        make_checkpoint(start);

    target_write("edited.h5", start->checkpoint, start->bytes);
    const hid_t file = H5Fopen("edited.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    for (size_t at = 1; at + sizeof(Edit) <= size; at += sizeof(Edit))
        apply(file, (const Edit *)(data + at));
    H5Fclose(file);
    const Status status = target_run(false, start->second_part, "edited.h5");
    g_assert(size > sizeof(Edit) || status != STATUS_INPUT);
    return 0;
}
