/* A measurement's results, in summary.json and in the log. */
#pragma once

#include "permeameter.h"

#include "lbm3d/base/log.h"
#include "lbm3d/io/json.h"

/* Adds the porosity, and what is known along each axis, to the summary. */
void permeability_summarise(const Permeameter *meter, cJSON *summary);

/* Prints the porosity, and what is known along each axis. */
void permeability_print(const Permeameter *meter, Log *log);

/* Whether a summary is of this plan's sample, and has each of the plan's axes within the
 * tolerance. */
bool permeability_is_in_summary(const Plan *plan, const cJSON *summary);
