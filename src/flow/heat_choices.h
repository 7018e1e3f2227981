/* The plan's part in heat and scalars. */
#pragma once

#include "lbm3d/run/job.h"

/* Collective. Surveys the temperatures of a job with heat, and chooses the defaults that follow
 * from them. */
Error *choose_heat(Job *job);

/* Prints the plan's lines on the heat and the scalars, if there are any. */
void heat_report(const Plan *plan, Log *log);
