/* What --resume and --restart make of the run that the output folder or the checkpoint holds. */
#pragma once

#include "lbm3d/run/job.h"

/* Collective. Reads the output folder, and decides what the job keeps of it and whether it is
 * already done. Refuses to pass off another case's run as this one's, or to start afresh over it.
 */
Error *resume_plan(Job *job, Log *log);

/* Names each setting that differs from the checkpoint's, and says what becomes of the averages. */
void resume_report(const Job *job, Log *log);
