/* The values that the surfaces' conditions give the scalars' links. */
#pragma once

#include "lbm3d/setup/formula.h"
#include "lbm3d/setup/plan.h"

#include "kernels/transport/arguments.h"

typedef struct {
    const Plan *flow, *block;
    /* By surface: each scalar's formula and then the heat flux's, once they have been needed. */
    Formula *(*formulas)[MAX_SCALARS + 1];
    bool *is_ambient;  /* by surface: fluid that enters has the scalars' defaults */
    Span temperatures; /* the stored ones that the links so far can give */
    Error *failure;    /* the first */
} LinkValues;

/* Prepares for the links of one block. The caller clears the result. */
LinkValues link_values_new(const Plan *flow, const Plan *block);

/* Frees the formulas, and any failure that has not been taken. */
void link_values_clear(LinkValues *values);

/* Gives a link of any kind but LINK_INTERFACE the conditions of a surface, at `point` in the
 * block's cells. */
void link_values_apply(LinkValues *values, int surface, const double point[3], ScalarLink *link);
