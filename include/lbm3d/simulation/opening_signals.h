/* A plan's openings on the device of its one block. */
#pragma once

#include "lbm3d/boundary/boundary.h"
#include "lbm3d/setup/plan.h"

/* The bytes of device memory that opening_signals_attach takes on this rank. */
double opening_signals_bytes(const Plan *plan);

/* Collective, with a result of this rank's own. Gives a boundary the plan's openings, if any is
 * open. */
Error *opening_signals_attach(const Plan *plan, Boundary *boundary);

/* Collective. Uploads the waveforms' values for the steps that follow `step`, and the plan's
 * present units. Lowers *steps to as many as can be queued. Without openings it does nothing. */
Error *opening_signals_prepare(const Plan *plan, Boundary *boundary, int64_t step, int *steps);
