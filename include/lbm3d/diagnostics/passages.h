/* The flow and the pressure at the openings and the pressure faces, and in the sections. */
#pragma once

#include "lbm3d/boundary/momentum_exchange.h"
#include "lbm3d/diagnostics/cell_sampler.h"
#include "lbm3d/simulation/simulation.h"

/* In the user's units. */
typedef struct {
    double flow_rate; /* out of the fluid, or along a section's normal */
    double mean_pressure;
    double scalars[MAX_SCALARS]; /* of a section: their means by the flow, or else by the area */
} PassageReading;

/* Collective. Gives the states of the step that is about to be taken, and NetworkArgs.level. Some
 * opening must be open. */
Error *passages_read_network(Simulation *simulation, OpeningState *states, double *level);

/* Collective. Gives a reading for each opening. One that is shut has no pressure, which is NaN. */
Error *passages_read_openings(Simulation *simulation, PassageReading *readings);

/* Collective. Gives the flow through a pressure face on all levels, in the units of level 0. */
Error *passages_read_pressure_face(Simulation *simulation, int face, ExactFlow *flow);

/* The bytes of device memory that the samplers of a plan's sections take. */
double passages_section_bytes(const Plan *plan);

/* Makes the sampler of one section. Destroy it even after a failure. */
Error *passages_sample_section(const Simulation *simulation, int section, CellSampler *sampler);

/* Collective. Reads one section with its sampler. */
Error *passages_read_section(const Plan *plan, int section, CellSampler *sampler,
                             PassageReading *reading);
