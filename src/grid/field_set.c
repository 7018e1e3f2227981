#include "lbm3d/grid/field_set.h"
#include "lbm3d/grid/halo.h"

void field_declare(FieldSpecs *declared, const FieldSpec *spec)
{
    g_assert(declared->count < MAX_NAMED_FIELDS);
    declared->specs[declared->count++] = *spec;
}

/* Gives the shape of this rank's part, along the storage axes. False if that part is empty. */
static bool find_shape(const FieldSpec *spec, const Layout *layout, FieldShape *shape)
{
    if (spec->is_stepped) {
        *shape = halo_field_shape(layout, spec->components, spec->precision);
        return true;
    }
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
        if (find_shape(&declared->specs[i], layout, &shape))
            bytes += (1 + declared->specs[i].is_stepped) * field_bytes(&shape);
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
        if (declared->specs[i].is_stepped)
            TRY(field_create(device, &shape, &set->fields[i].next));
    }
    return NULL;
}

void field_set_destroy(FieldSet *set)
{
    for (int i = 0; i < set->count; i++) {
        field_destroy(&set->fields[i].field);
        field_destroy(&set->fields[i].next);
    }
}

FieldPart field_part(const NamedField *named, int index)
{
    const FieldSpec *spec = &named->spec;
    const bool is_labelled = *spec->labels[0];
    FieldPart part = {.field = is_labelled ? field_component(&named->field, index) : named->field,
                      is_labelled ? 1 : spec->components};
    g_snprintf(part.name, sizeof part.name, "%s%s%s", spec->name, is_labelled ? "_" : "",
               spec->labels[index]);
    return part;
}

NamedField *field_set_find(FieldSet *set, const char *name)
{
    for (int i = 0; i < set->count; i++)
        if (g_str_equal(set->fields[i].spec.name, name))
            return &set->fields[i];
    return NULL;
}
