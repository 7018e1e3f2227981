/* An estimate of how far a number that converges in time has yet to go. */
#pragma once

#include <stdint.h>

/* The samples come ever more slowly, and this many span a doubling of the time. */
enum { CONVERGENCE_HISTORY = 9 };
enum { CONVERGENCE_MAX_SAMPLES = 400 }; /* more than any run has steps for */

typedef struct {
    int64_t samples;
    double history[CONVERGENCE_HISTORY]; /* the newest last; zero where there was no sample */
} ConvergenceEstimate;

/* The number of steps from the start to the next sample. It is even, so the samples do not see the
 * lattice's modes that alternate from step to step. */
int64_t convergence_next_sample(const ConvergenceEstimate *convergence);

/* Adds the sample that is due. Returns the estimated change still to come, as a share of the value;
 * infinite if nothing can be said yet. A share under `noise` is taken for rounding. */
double convergence_add_sample(ConvergenceEstimate *convergence, double value, double noise);

/* Discards the samples' values, when they tell nothing of what follows. The schedule goes on. */
void convergence_forget(ConvergenceEstimate *convergence);
