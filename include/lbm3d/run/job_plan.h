/* Making a job. Both calls are collective, and the job must be cleared even after a failure. */
#pragma once

#include "lbm3d/run/job.h"

/* Reads the case. The caller has filled in the job's first three members. */
Error *job_read_case(Job *job);

/* Settles all the rest, for the driver that the caller has chosen by the case. */
Error *job_plan(Job *job, const Driver *driver, Log *log);
