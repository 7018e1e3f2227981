#pragma once

#include "lbm3d/run/job.h"

/* Collective. Prints the plan's lines on the faces, the bodies, the units and the steps. */
void flow_report(const Job *job, Log *log);
