/* Formulas in x, y and z, or in t. Errors are bad input, and name no setting. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/grid/domain.h"

#define FORMULA_HINT "look for a division by zero, or a root or logarithm of a negative number"

Error *formula_check(const char *text, bool in_time);

/* A formula ready to be sampled. Parsing costs as much as thousands of values, so keep it. */
typedef struct Formula Formula;

/* The text has been checked, and outlives the formula. */
Formula *formula_new(const char *text);
void formula_free(Formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

/* The axes that it depends on, as a mask. Time counts as the first. */
unsigned formula_axes(const Formula *formula);

/* Keeps only the first layer of a box along each axis that is not in the mask. */
Box formula_collapse(const Box *box, unsigned axes);

/* The time stands in the place of x. */
double formula_at(Formula *formula, const double position[3]);

/* Fills a dense array with the values at the centres of the cells. */
void formula_sample(Formula *formula, const Domain *domain, const Box *box, double *values);

/* The error for a value that is not finite. */
Error *formula_refuse(const Formula *formula, const Domain *domain, const int cell[3]);
