#pragma once

#include "job.h"

/* Collective. Takes a job from its plan to its last step. `started` is the clock time at which its
 * setup began. */
Error *run_job(const Job *job, double started, Log *log);
