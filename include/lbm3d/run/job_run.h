#pragma once

#include "lbm3d/run/job.h"

/* Collective. Prints a planned job and carries it out, or with --check only writes its preview. */
Error *job_run(Job *job, Log *log);
