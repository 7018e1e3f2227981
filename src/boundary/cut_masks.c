#include "cut_masks.h"

#define FIELD_NAME "cut_masks"

/* A mask takes the room of a float. */
void cut_masks_declare(const LatticeOptions *options, FieldSpecs *fields)
{
    if (options->layout.list || (options->voxels && options->scheme == SCHEME_POPULATIONS))
        field_declare(fields, &(FieldSpec){FIELD_NAME, options->layout.whole, 1, PRECISION_FP32,
                                           .checkpointed = false});
}

/* Gives the solid cells their masks, and the unlisted cells of a staircase. */
static void mark_from_voxels(const LatticeOptions *options, const FieldView *view, uint32_t *masks)
{
    const FieldView patch = layout_host_view(&options->layout);
    const Voxels *voxels = options->voxels;
    const uint32_t solid = 2 * CUT_SOLID - 1;
    const bool is_sparse = view_is_sparse(view);
    if (is_sparse)
        masks[SOLID_SLOT] = solid;
#pragma omp parallel for collapse(2)
    for (int z = 0; z < patch.cells[2]; z++)
        for (int y = 0; y < patch.cells[1]; y++)
            for (Cell cell = {{0, y, z}}; cell.at[0] < patch.cells[0]; cell.at[0]++) {
                const uint16_t *body = voxels->body + view_place(&patch, cell);
                if (*body && !is_sparse)
                    masks[view_offset(view, cell)] = solid;
                else if (!*body && voxels->is_staircase && !view_faces_of(&patch, cell))
                    masks[view_offset(view, cell)] = staircase_links(body, patch.stride);
            }
}

Error *cut_masks_fill(Lattice *lattice, const GArray *cuts)
{
    const LatticeOptions *options = &lattice->options;
    const NamedField *masks = field_set_find(&lattice->fields, FIELD_NAME);
    if (!masks)
        return NULL;
    const FieldView on_host = field_host_view(&masks->field), *view = &on_host;
    lattice->cut_masks = masks->field.view;
    const size_t count =
        (size_t)(view_is_sparse(view) ? view->list.slots : view->stride[2] * view->cells[2]);
    g_autofree uint32_t *values = g_new0(uint32_t, count);
    if (options->voxels)
        mark_from_voxels(options, view, values);
    for (unsigned i = 0; i < cuts->len; i++) {
        const CutCell *cut = &g_array_index(cuts, CutCell, i);
        uint32_t *mask =
            values + view_offset(view, (Cell){{cut->cell[0], cut->cell[1], cut->cell[2]}});
        for (int link = 0; link < LINKS; link++)
            *mask |= cut->body[link] ? 1U << link : 0;
    }
    return device_copy(options->device, view->data, values, count * sizeof *values);
}
