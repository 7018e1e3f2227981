#include "tiles.h"

#include "lbm3d/poisson/line_basis.h"

enum { BASES = LINE_ENDS * LINE_ENDS };

double tiles_bytes(const Layout *layout)
{
    double tiles = 1;
    for (int axis = 0; axis < 3; axis++)
        tiles *= pieces(layout->patch.cells[axis], CUBE_SIDE) + 1;
    return tiles * sizeof(TileKind) + BASES * sizeof(LineBasis);
}

static bool is_plain(const FaceMasks *face_masks, const int first[3], unsigned closed)
{
    const FieldView tile = {.cells = {CUBE_SIDE, CUBE_SIDE, CUBE_SIDE}};
    bool plain = true;
    for (int z = 0; z < CUBE_SIDE; z++)
        for (int y = 0; y < CUBE_SIDE; y++) {
            const uint8_t *row = face_masks_row(face_masks, first[1] + y, first[2] + z) + first[0];
            for (int x = 0; x < CUBE_SIDE; x++)
                plain &=
                    row[x] == (ALL_FACES & ~(closed & view_faces_of(&tile, (Cell){{x, y, z}})));
        }
    return plain;
}

/* Finds the kind of the tile that begins at `first`. If the tile is plain, two opposite corners
 * show which of its sides are closed. */
static TileKind classify(const FaceMasks *face_masks, const int first[3])
{
    const int last[3] = {first[0] + CUBE_SIDE - 1, first[1] + CUBE_SIDE - 1,
                         first[2] + CUBE_SIDE - 1};
    TileKind kind = {0};
    if (!box_holds(&face_masks->box, first) || !box_holds(&face_masks->box, last))
        return kind;
    unsigned closed = 0;
    for (int face = 0; face < FACES; face++) {
        const int *corner = face % 2 ? last : first, axis = face / 2;
        const bool outermost = corner[axis] == (face % 2 ? face_masks->box.cells[axis] - 1 : 0);
        int end = outermost && face_masks->fixed_faces & 1U << face ? END_FIXED : END_OPEN;
        if (!(face_masks->masks[box_index(&face_masks->box, corner)] & 1U << face)) {
            end = END_CLOSED;
            closed |= 1U << face;
        }
        kind.basis[axis] += face % 2 ? LINE_ENDS * end : end;
    }
    kind.plain = is_plain(face_masks, first, closed);
    return kind;
}

Error *tiles_create(const MultigridLevel *finest, const FaceMasks *face_masks, SmootherTiles *tiles)
{
    const Device *device = finest->source.buffer.device;
    const Box grid = box_whole(level_colouring(finest, CUBE_SIDE).cells);
    const int64_t count = (int64_t)box_volume(&grid);
    g_autofree TileKind *kinds = g_new(TileKind, count);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++) {
        int first[3];
        box_cell(&grid, i, first);
        for (int axis = 0; axis < 3; axis++)
            first[axis] = first[axis] * CUBE_SIDE - finest->view.first[axis] % CUBE_SIDE;
        kinds[i] = classify(face_masks, first);
    }
    LineBasis bases[BASES];
    for (int i = 0; i < BASES; i++)
        bases[i] = line_basis(i % LINE_ENDS, i / LINE_ENDS);
    TRY(buffer_upload(device, kinds, (size_t)count * sizeof *kinds, &tiles->kinds));
    return buffer_upload(device, bases, sizeof bases, &tiles->bases);
}
