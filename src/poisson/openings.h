/* Which faces of each of this rank's cells are open, on the host and along the storage axes. */
#pragma once

#include "lbm3d/grid/halo.h"
#include "lbm3d/poisson/options.h"

typedef struct Openings {
    Box box;              /* begins at zero */
    unsigned fixed_faces; /* the patch's faces on which the solution is zero */
    uint8_t *masks;       /* dense; zero for a solid cell */
} Openings;

/* Finds the open faces of this rank's cells. Free the result with openings_clear. */
Openings openings_find(const PoissonOptions *options);

/* Frees the masks that openings_find allocated. */
void openings_clear(Openings *openings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Openings, openings_clear)

/* The masks of one row of cells along x. */
static inline const uint8_t *openings_row(const Openings *openings, int y, int z)
{
    return openings->masks + ((int64_t)z * openings->box.cells[1] + y) * openings->box.cells[0];
}
