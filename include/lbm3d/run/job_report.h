/* The plan that a run opens with. Both calls are collective. */
#pragma once

#include "lbm3d/run/job.h"

/* Prints the whole plan. */
void job_report(const Job *job, Log *log);

/* Prints the plan's lines on the bodies, for a driver's own part. */
void job_report_bodies(const Job *job, Log *log);
