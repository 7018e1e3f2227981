/* How far a number that settles in time has yet to go. */
#pragma once

#include <stdint.h>

/* The looks come ever more slowly, and these span a doubling of the time. */
enum { CONVERGENCE_HISTORY = 9 };
enum { CONVERGENCE_MAX_SAMPLES = 400 }; /* which is more than any run has steps for */

typedef struct {
    int64_t samples;
    double history[CONVERGENCE_HISTORY]; /* the newest last; zero where there was no look */
} ConvergenceEstimate;

/* The steps from the start to the next look. They are even, which is blind to the lattice's modes
 * that alternate from step to step. */
int64_t convergence_next_sample(const ConvergenceEstimate *convergence);

/* Takes that look. Returns the estimated change still to come, as a share of the value; infinite if
 * nothing can be said yet. A share under `noise` is taken for rounding. */
double convergence_add_sample(ConvergenceEstimate *convergence, double value, double noise);

/* The looks so far tell nothing of what follows. */
void convergence_forget(ConvergenceEstimate *convergence);
