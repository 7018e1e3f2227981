#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/simulation/simulation.h"

/* Collective. Warns of each conductor that the cells mostly miss. */
void heat_warn_of_thin_bodies(const Simulation *simulation, Log *log);
