#include "lbm3d/poisson/line_basis.h"

#include <math.h>

/* The eigenvectors are sine waves. Each is zero in the cell beyond an open end, is zero on a fixed
 * face, and has no slope on a closed face. */
LineBasis line_basis(int low_end, int high_end)
{
    const double before = low_end == END_OPEN ? 1 : 0.5, after = high_end == END_OPEN ? 1 : 0.5;
    const double closed_ends = (low_end == END_CLOSED) + (high_end == END_CLOSED);
    const double phase = low_end == END_CLOSED ? M_PI_2 : 0;
    LineBasis basis;
    for (int mode = 0; mode < CUBE_SIDE; mode++) {
        const double k = M_PI * (mode + 1 - closed_ends / 2) / (before + CUBE_SIDE - 1 + after);
        double wave[CUBE_SIDE], norm = 0;
        for (int i = 0; i < CUBE_SIDE; i++) {
            wave[i] = sin(phase + k * (before + i));
            norm = hypot(norm, wave[i]);
        }
        for (int i = 0; i < CUBE_SIDE; i++)
            basis.forward.at[mode][i] = basis.backward.at[i][mode] = (float)(wave[i] / norm);
        basis.eigenvalue[mode] = (float)(2 - 2 * cos(k));
    }
    return basis;
}
