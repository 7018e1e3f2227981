/* Formulas in x, y and z. Errors are bad input, and name no setting. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/grid/domain.h"

Error *formula_check(const char *text);

/* The axes that a checked formula depends on, as a mask. */
unsigned formula_axes(const char *text);

/* Keeps only the first layer of a box along each axis that is not in the mask. */
Box formula_collapse(const Box *box, unsigned axes);

/* Fills a dense array with a checked formula's values at the centres of the cells. All must be
 * finite. */
Error *formula_sample(const char *text, const Domain *domain, const Box *box, double *values);
