#pragma once

#include "job.h"

/* Collective. Takes a job from its plan to its last step. */
Error *run_job(const Job *job, Log *log);
