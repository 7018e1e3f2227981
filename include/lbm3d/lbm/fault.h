/* What went wrong in a lattice's steps. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* The first cell to become unsound, or to leave the ranges of q16. */
typedef struct {
    int steps; /* after how many steps of the last batch; zero if none did */
    int cell[3];
} Fault;

/* Collective. Waits for the device, and finds the first fault of the steps that were queued last,
 * on any rank. */
Error *lattice_find_fault(const Lattice *lattice, Fault *fault);

/* Collective. Finds whether anything but a collision has left the ranges of q16, on any rank. In
 * q16 it waits for the device. */
Error *lattice_find_overflow(const Lattice *lattice, bool *found);

/* Forgets an overflow of q16, before the cells are set anew. */
Error *lattice_forget_overflow(const Lattice *lattice);
