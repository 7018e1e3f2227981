#include "bench.h"
#include "memory.h"
#include "run.h"
#include "stop_requests.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/io/grid_file.h"

#include <unistd.h>

static Error *run_case(Job *job, Log *log)
{
    log->quiet = job->command->quiet;
    Error *error = job_plan(job, log);
    stop_signals_catch(); /* again, since the libraries that MPI and the GPU load may set handlers
                           */
    if (!error && !job->idle)
        error = run_job(job, log);
    /* After a failed write, HDF5 can hang or crash while MPI shuts down. */
    if (error && world_any(&job->world, grid_files_left_open())) {
        log_error(log, error);
        world_barrier(&job->world);
        _exit((int)error->status);
    }
    return error;
}

static Error *obey(Job *job, Log *log)
{
    const Action action = job->command->action;
    if (action == ACTION_HELP) {
        log_line(log, "%s", command_line_help());
    } else if (action == ACTION_VERSION) {
        log_line(log, "lbm3d " LBM3D_VERSION);
    } else if (action == ACTION_SETTINGS) {
        g_autofree char *table = case_reference();
        log_line(log, "%s", g_strchomp(table));
    } else if (action == ACTION_BENCH) {
        return bench_run(job->command, &job->world, log);
    } else {
        return run_case(job, log);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    g_auto(CommandLine) command = {0};
    g_auto(Job) job = {.command = &command, .started = clock_now()};
    stop_signals_catch();
    memory_catch_exhaustion();
    job.world = world_start();
    Log log = log_open(!world_is_root(&job.world));
    g_autoptr(Error) error = command_line_parse(argc, argv, &command);
    if (!error)
        error = obey(&job, &log);
    if (error)
        log_error(&log, error);
    world_finish();
    return error ? (int)error->status : STATUS_OK;
}
