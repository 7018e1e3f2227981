/* Measuring a sample: a force drives creeping flow along one axis after another, each until it has
 * settled. Steps count on from axis to axis. A call that takes a Flow to change is collective. */
#pragma once

#include "lbm3d/flow/simulation.h"

/* Both find the connected pores and their conductivity. They fail with STATUS_NOT_CONVERGED if a
 * solve does. The first then begins a flow; the second makes ready to load that of a checkpoint. */
Error *permeability_start(Simulation *simulation);
Error *permeability_resume(Simulation *simulation, const Measurement *measurement,
                           Precision its_precision);

/* At which permeability_sample has something to do; beyond every run's end in a simulation. */
int64_t permeability_next_step(const Simulation *simulation);
Error *permeability_sample(Simulation *simulation);

/* The present flow has converged, or is given up, or there is none. */
bool permeability_flow_ended(const Simulation *simulation);

/* Then this fails with STATUS_NOT_CONVERGED, or begins the next axis if there is one. */
Error *permeability_go_on(Simulation *simulation);

/* Of all that the results depend on, but for the spacing. */
uint64_t permeability_sample_checksum(const Plan *plan);

/* In the user's units. What is not known is NaN. */
typedef struct {
    bool blocked; /* no pores lead along the axis */
    double connected_porosity, formation_factor, tortuosity;
    double permeability; /* only if it has converged */
    double estimate, error, reynolds, acceleration;
    double steps, last_step;
} AxisResult;

AxisResult permeability_result(const Simulation *simulation, int axis);
