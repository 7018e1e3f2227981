#pragma once

#include "lbm3d/run/job.h"

/* Collective. Reads the job's case, chooses its driver, and plans and runs it. The caller has
 * filled in the job's first three members, and clears it afterwards. */
Error *run_case(Job *job, Log *log);
