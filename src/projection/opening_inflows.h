/* The openings in the starting pressure step, which is given the flow through each. */
#pragma once

#include "lbm3d/simulation/simulation.h"

/* Collective. Replaces `buffer` by PressureArgs.inflows in lattice units, or with `as_rates` by
 * their change in a step. Without openings it stays empty. */
Error *opening_inflows_upload(const Simulation *simulation, bool as_rates, Buffer *buffer);
