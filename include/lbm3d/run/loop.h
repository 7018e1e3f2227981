#pragma once

#include "lbm3d/run/run.h"

/* Collective. Takes steps and runs the observers, until the last step or an observer ends the run.
 */
Error *run_to_end(Run *run);
