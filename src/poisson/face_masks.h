/* Which faces of each of this rank's cells are open, on the host and along the storage axes. */
#pragma once

#include "lbm3d/grid/halo.h"
#include "lbm3d/poisson/options.h"

typedef struct FaceMasks {
    Box box;              /* begins at zero */
    unsigned fixed_faces; /* the patch's faces on which the solution is zero */
    uint8_t *masks;       /* dense; zero for a solid cell */
} FaceMasks;

/* Finds the open faces of this rank's cells. Free the result with face_masks_clear. */
FaceMasks face_masks_find(const PoissonOptions *options);

/* Frees the masks that face_masks_find allocated. */
void face_masks_clear(FaceMasks *face_masks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FaceMasks, face_masks_clear)

/* The masks of one row of cells along x. */
static inline const uint8_t *face_masks_row(const FaceMasks *face_masks, int y, int z)
{
    return face_masks->masks +
           ((int64_t)z * face_masks->box.cells[1] + y) * face_masks->box.cells[0];
}
