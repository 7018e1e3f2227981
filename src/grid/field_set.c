#include "lbm3d/grid/field_set.h"

void field_declare(FieldSpecs *declared, const FieldSpec *spec)
{
    g_assert(declared->count < MAX_NAMED_FIELDS);
    declared->specs[declared->count++] = *spec;
}

/* Gives the shape of this rank's part, along the storage axes. False if that part is empty. */
static bool find_shape(const FieldSpec *spec, const Layout *layout, FieldShape *shape)
{
    const Box part = box_clip(&spec->box, &layout->patch);
    *shape = (FieldShape){
        .wraps = {true, true, true},
        .components = spec->components,
        .precision = spec->precision,
        .list = box_volume(&spec->box) == box_volume(&layout->whole) ? layout->list : NULL};
    for (int axis = 0; axis < 3; axis++) {
        shape->cells[layout->orientation.storage_axis[axis]] = part.cells[axis];
        shape->first[layout->orientation.storage_axis[axis]] = part.first[axis];
    }
    return box_volume(&part) > 0;
}

double field_set_bytes(const FieldSpecs *declared, const Layout *layout)
{
    double bytes = 0;
    FieldShape shape;
    for (int i = 0; i < declared->count; i++)
        bytes += find_shape(&declared->specs[i], layout, &shape) ? field_bytes(&shape) : 0;
    return bytes;
}

Error *field_set_create(const FieldSpecs *declared, const Layout *layout, const Device *device,
                        FieldSet *set)
{
    *set = (FieldSet){.count = declared->count};
    for (int i = 0; i < declared->count; i++) {
        FieldShape shape;
        set->fields[i].spec = declared->specs[i];
        if (find_shape(&declared->specs[i], layout, &shape))
            TRY(field_create(device, &shape, &set->fields[i].field));
    }
    return NULL;
}

void field_set_destroy(FieldSet *set)
{
    for (int i = 0; i < set->count; i++)
        field_destroy(&set->fields[i].field);
}

NamedField *field_set_find(FieldSet *set, const char *name)
{
    for (int i = 0; i < set->count; i++)
        if (g_str_equal(set->fields[i].spec.name, name))
            return &set->fields[i];
    return NULL;
}
