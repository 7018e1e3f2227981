#include "face_masks.h"

/* The mask of the patch's faces that nothing flows through, along the user's axes. The only layer
 * of a periodic axis has no neighbour but itself, so its faces count as closed. */
static unsigned closed_faces(const PoissonOptions *options)
{
    const Layout *layout = &options->layout;
    unsigned closed = 0;
    for (int axis = 0; axis < 3; axis++)
        if (!layout->options.periodic[axis] || layout->whole.cells[axis] == 1)
            closed |= 3U << 2 * axis;
    return closed & layout->outer_faces & ~options->fixed_faces;
}

static void open_fluid_cells(const PoissonOptions *options, const Orientation *orientation,
                             FaceMasks *face_masks)
{
    const FieldView patch = layout_host_view(&options->layout);
    const int *cells = patch.cells;
    const unsigned closed = orientation_faces(orientation, closed_faces(options));
    const Voxels *voxels = options->voxels;
#pragma omp parallel for collapse(2)
    for (int z = 0; z < cells[2]; z++)
        for (int y = 0; y < cells[1]; y++)
            for (Cell cell = {{0, y, z}}; cell.at[0] < cells[0]; cell.at[0]++) {
                const uint16_t *body = voxels ? voxels->body + view_place(&patch, cell) : NULL;
                const unsigned faces = view_faces_of(&patch, cell);
                unsigned open = body && *body ? 0 : ALL_FACES & ~(closed & faces);
                if (open && body && voxels->is_staircase && !faces)
                    open &= ~faces_axial_links(staircase_links(body, patch.stride) & AXIAL_LINKS);
                face_masks->masks[view_index(&patch, cell)] = (uint8_t)open;
            }
}

/* A fixed face is open in every fluid cell, as it is for the lattice. */
static void close_cut_faces(const Voxels *voxels, const Orientation *orientation,
                            FaceMasks *face_masks)
{
    const int *cells = face_masks->box.cells;
    const FieldView view = {.cells = {cells[0], cells[1], cells[2]}};
    for (unsigned i = 0; i < voxels->cuts->len; i++) {
        const CutCell *cut = &g_array_index(voxels->cuts, CutCell, i);
        Cell cell;
        for (int axis = 0; axis < 3; axis++)
            cell.at[orientation->storage_axis[axis]] = cut->cell[axis] - voxels->box.first[axis];
        unsigned faces = 0;
        for (int face = 0; face < FACES; face++)
            faces |= cut->body[face_link(face)] ? 1U << orientation_face(orientation, face) : 0;
        face_masks->masks[view_index(&view, cell)] &=
            ~faces | (face_masks->fixed_faces & view_faces_of(&view, cell));
    }
}

FaceMasks face_masks_find(const PoissonOptions *options)
{
    const Layout *layout = &options->layout;
    const Orientation orientation = layout->orientation;
    const FieldShape shape = halo_field_shape(layout, 1, PRECISION_FP32);
    FaceMasks face_masks = {
        .box = box_whole(shape.cells),
        .fixed_faces = orientation_faces(&orientation, options->fixed_faces & layout->outer_faces),
        .masks = g_malloc((size_t)box_volume(&layout->patch)),
    };
    open_fluid_cells(options, &orientation, &face_masks);
    if (options->voxels)
        close_cut_faces(options->voxels, &orientation, &face_masks);
    return face_masks;
}

void face_masks_clear(FaceMasks *face_masks)
{
    g_clear_pointer(&face_masks->masks, g_free);
}
