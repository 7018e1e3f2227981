#include "run_case.h"

#include "lbm3d/flow/driver.h"
#include "lbm3d/observers/stop_requests.h"
#include "lbm3d/permeability/driver.h"
#include "lbm3d/run/job_plan.h"
#include "lbm3d/run/job_run.h"

Error *run_case(Job *job, Log *log)
{
    TRY(job_read_case(job));
    const bool measures = job->source.options.flow.permeability.given;
    TRY(job_plan(job, measures ? &PERMEABILITY_DRIVER : &FLOW_DRIVER, log));
    stop_signals_catch(); /* again, since MPI's and the GPU's libraries may set handlers */
    return job->idle ? NULL : job_run(job, log);
}
