/* A permeameter: a force drives creeping flow through the sample along one axis after another, each
 * until it has converged. Steps count on from axis to axis. A call that can fail is collective. */
#pragma once

#include "measurement.h"

#include "lbm3d/poisson/conduction.h"
#include "lbm3d/simulation/simulation.h"

typedef struct {
    const Plan *plan;
    Simulation *simulation;
    Measurement measurement;
    Conduction conduction[3]; /* along the axes that are measured */
} Permeameter;

/* Finds the connected pores and their conductivity, and begins the flow along the first axis. Fails
 * with STATUS_NOT_CONVERGED if a solve does. */
Error *permeameter_start(Permeameter *meter);

/* The same for a checkpoint's measurement, whose flow is to be loaded next. */
Error *permeameter_resume(Permeameter *meter, const Measurement *measurement,
                          Precision its_precision);

/* The step at which the next sample is due. */
int64_t permeameter_next_step(const Permeameter *meter);

/* Samples the permeability and estimates its error, if that is due. */
Error *permeameter_sample(Permeameter *meter);

/* Whether the present flow has converged or is given up, or there is none. */
bool permeameter_flow_ended(const Permeameter *meter);

/* After a flow has ended: fails with STATUS_NOT_CONVERGED, or begins the next axis if there is one.
 */
Error *permeameter_go_on(Permeameter *meter);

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

/* What is known so far along one axis. */
AxisResult permeameter_result(const Permeameter *meter, int axis);
