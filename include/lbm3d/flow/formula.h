/* Formulas in x, y and z. Errors are bad input, and name no setting. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/grid/domain.h"

Error *formula_check(const char *text);

/* A formula ready to be sampled. Parsing costs as much as thousands of values, so keep it. */
typedef struct Formula Formula;

/* The text has been checked, and outlives the formula. */
Formula *formula_new(const char *text);
void formula_free(Formula *formula);

/* The axes that it depends on, as a mask. */
unsigned formula_axes(const Formula *formula);

/* Keeps only the first layer of a box along each axis that is not in the mask. */
Box formula_collapse(const Box *box, unsigned axes);

/* Fills a dense array with the values at the centres of the cells. All must be finite. */
Error *formula_sample(Formula *formula, const Domain *domain, const Box *box, double *values);
