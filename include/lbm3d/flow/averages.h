/* Time averages of a flow's fields and forces. */
#pragma once

#include "lbm3d/flow/simulation.h"

/* The step of the first sample; beyond every run's end without averages. */
int64_t averages_first_step(const Plan *plan);

double averages_bytes(const Plan *plan);

/* After a failure they must still be destroyed. */
Error *averages_create(const Plan *plan, Averages *averages);
void averages_destroy(Averages *averages);

/* The first step after the flow's at which a sample is due. */
int64_t averages_next_step(const Simulation *simulation);

/* Collective. Takes a sample if one is due, and was not taken before. */
Error *averages_sample(Simulation *simulation);

/* Turns mean torques about `centre` into those about reference.point. */
void averages_recentre(Simulation *simulation, const double centre[3]);
