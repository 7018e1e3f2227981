#include "cut_masks.h"

#define FIELD_NAME "cut_masks"

/* A mask takes the room of a float. */
void cut_masks_declare(const LatticeOptions *options, FieldSpecs *fields)
{
    if (options->voxels && options->scheme == SCHEME_POPULATIONS)
        field_declare(fields, &(FieldSpec){FIELD_NAME, options->layout.whole, 1, PRECISION_FP32,
                                           .checkpointed = false});
}

static void mark_solids(const LatticeOptions *options, const FieldView *view, uint32_t *masks)
{
    const Orientation orientation = options->layout.orientation;
    const int *cells = options->layout.patch.cells, *stored = orientation.storage_axis;
    const uint16_t *body = options->voxels->body;
    for (int z = 0; z < cells[2]; z++)
        for (int y = 0; y < cells[1]; y++)
            for (int x = 0; x < cells[0]; x++)
                masks[x * view->stride[stored[0]] + y * view->stride[stored[1]] +
                      z * view->stride[stored[2]]] = *body++ ? 2 * CUT_SOLID - 1 : 0;
}

Error *cut_masks_fill(Lattice *lattice, const GArray *cuts)
{
    const LatticeOptions *options = &lattice->options;
    const NamedField *masks = field_set_find(&lattice->fields, FIELD_NAME);
    if (!masks)
        return NULL;
    const FieldView *view = &masks->field.view;
    lattice->cut_masks = *view;
    const size_t count = (size_t)(view->stride[2] * view->cells[2]);
    g_autofree uint32_t *values = g_new0(uint32_t, count);
    mark_solids(options, view, values);
    for (unsigned i = 0; i < cuts->len; i++) {
        const CutCell *cut = &g_array_index(cuts, CutCell, i);
        uint32_t *mask =
            values + view_offset(view, (Cell){{cut->cell[0], cut->cell[1], cut->cell[2]}});
        for (int link = 0; link < LINKS; link++)
            *mask |= cut->body[link] ? 1U << link : 0;
    }
    return device_copy(options->device, view->data, values, count * sizeof *values);
}
