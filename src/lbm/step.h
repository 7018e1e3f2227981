#pragma once

#include "lbm3d/lbm/lattice.h"

/* Collective. Queues one of the steps on the interior's stream, and swaps the fields. */
void step_queue(Lattice *lattice, const Steps *steps, int index);
