#pragma once

#include "kernels/poisson/arguments.h"

/* The eigenvectors and eigenvalues of the negative Laplacian on a tile's line, whose ends are each
 * END_OPEN, END_CLOSED or END_FIXED. */
LineBasis line_basis(int low_end, int high_end);
