#include "cut_masks.h"

#include "lbm3d/grid/orientation.h"

static bool has_masks(const LatticeOptions *options)
{
    return options->voxels && options->scheme == SCHEME_POPULATIONS;
}

/* A mask takes the room of a float. */
static FieldShape masks_shape(const LatticeOptions *options)
{
    return lattice_box_shape(options, &options->layout.patch, 1, PRECISION_FP32);
}

double cut_masks_bytes(const LatticeOptions *options)
{
    const FieldShape shape = masks_shape(options);
    return has_masks(options) ? field_bytes(&shape) : 0;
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

Error *cut_masks_create(const LatticeOptions *options, const GArray *cuts, Field *masks)
{
    if (!has_masks(options))
        return NULL;
    const FieldShape shape = masks_shape(options);
    TRY(field_create(options->device, &shape, masks));
    const FieldView *view = &masks->view;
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
