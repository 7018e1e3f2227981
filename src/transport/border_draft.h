/* The borders of a block while they are being found. Faces are along the storage axes. */
#pragma once

#include "link_values.h"

#include "lbm3d/geometry/layers.h"
#include "lbm3d/transport/borders.h"

#include <math.h>

typedef struct {
    BorderCell cell;
    int body; /* as in Voxels.body */
    /* By how much of the cell's side the wall behind each face lies beyond that face, weighted so
     * that the sum over an oblique wall's cells is the volume between the two. */
    float widths[FACES];
    /* Of a solid: the most that each face conducts through a link or a contact. Of fluid: how far a
     * conductor without cells lies behind each face, or zero. */
    float reach[FACES];
    /* Of a solid: the area that each face takes over from the cut links beside it. */
    float bypass[FACES];
    unsigned contact_faces;
} DraftCell;

/* What a cell tells the one behind its face. */
typedef struct {
    int rank;
    Cell cell; /* that is told, in the block */
    int face;  /* of that cell */
    float width;
    float bypass[FACES];      /* to add to the told cell's */
    float distance, contrast; /* of a thin conductor from the teller */
    float conductance;        /* the most of a conjugate link; zero for any other notice */
} Notice;

typedef struct {
    const Plan *flow, *block;
    const Boundary *boundary;
    Borders *borders;
    GHashTable *outer_bodies;
    LinkValues values;
    GArray *fluid, *solids; /* of DraftCell */
    GArray *notices;
    const Layers *resistivities; /* while the solids are described; over the fluid's */
} Draft;

/* Rounds a volume or an area, in cells, so that such numbers add up exactly in any order. */
static inline double draft_rounded(double size)
{
    return round(size * 4096) / 4096;
}

/* The diffusivity of heat in the fluid, in cells squared for each of the scalars' steps at the
 * run's first time step. */
double draft_diffusivity(const Draft *draft);

/* Describes one cell of fluid, and appends its links and its notices to the draft. */
DraftCell draft_fluid_cell(Draft *draft, Cell stored);

/* Describes one cell of a solid that conducts, but for its contacts with the fluid. */
DraftCell draft_solid_cell(Draft *draft, Cell stored);

/* Appends a notice from a cell to the one behind its face. */
void draft_notify(Draft *draft, Cell stored, int face, Notice notice);
