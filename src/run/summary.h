#pragma once

#include "lbm3d/run/run.h"

/* Collective. Finishes the output, writes summary.json and prints how the run ended. Takes the
 * run's `outcome`, which may be NULL, and returns that or a failure of its own. */
Error *summary_conclude(Run *run, Error *outcome);
