/* The cells of one block in which the scalars meet a boundary, and the solids that conduct, as the
 * host finds them. */
#pragma once

#include "lbm3d/boundary/boundary.h"
#include "lbm3d/setup/plan.h"

#include "kernels/transport/arguments.h"

/* What the output needs to know of a ScalarLink. */
typedef struct {
    int cell[3];      /* in the block, along the user's axes */
    int surface;      /* see setup/scalars.h; negative for none */
    float area;       /* of the true surface, in faces of a cell */
    bool is_wetted;   /* its cell is fluid */
    bool is_internal; /* it joins fluid to a solid that conducts, and so is no source of heat */
} LinkPlace;

/* A link to the parent's cell that the cell `margin` of the block stands for. */
typedef struct {
    int margin[3], slot;
} ParentLink;

typedef struct {
    GArray *fluid, *solids; /* of BorderCell, each sorted by its cell */
    GArray *bodies;         /* the index of each solid cell's body, as an int */
    GArray *volumes;        /* each solid cell's, as a float */
    GArray *links, *places; /* of ScalarLink, and of LinkPlace for each */
    GArray *parent_links;   /* of ParentLink */
    /* Of RemoteItem: where the heat of each conjugate link goes, and where each contact's comes
     * from. */
    GArray *contact_sends, *contact_receives;
    GArray *thin_bodies; /* the body's index, for each link that passes right through a conductor */
    Span temperatures;   /* the stored ones that this rank's boundaries and powers can give */
} Borders;

/* Frees the arrays of the borders. Zeroed ones are allowed. */
void borders_clear(Borders *borders);
