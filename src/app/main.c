#include "command_line.h"
#include "run_case.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/io/grid_file.h"
#include "lbm3d/observers/stop_requests.h"
#include "lbm3d/run/memory.h"

#include <unistd.h>

/* After a failed write, HDF5 can hang or crash while MPI shuts down. */
static Error *exit_if_files_are_open(const World *world, Error *error, Log *log)
{
    if (error && world_any(world, grid_files_left_open())) {
        log_error(log, error);
        world_barrier(world);
        _exit((int)error->status);
    }
    return error;
}

static Error *obey(const CommandLine *command, Job *job, Log *log)
{
    const Options *given = &command->options;
    if (given->help || given->version || given->settings) {
        g_autofree char *table = g_strchomp(case_reference());
        log_line(log, "%s",
                 given->help      ? command->help
                 : given->version ? "lbm3d " LBM3D_VERSION
                                  : table);
        return NULL;
    }
    log->quiet = given->quiet;
    if (!given->bench)
        return exit_if_files_are_open(&job->world, run_case(job, log), log);
    stop_signals_restore(); /* there is nothing to checkpoint */
    return bench_run(&command->bench, &job->world, log);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_auto(CommandLine) command = {0};
    g_auto(Job) job = {.request = &command.run, .started = clock_now()};
    stop_signals_catch();
    memory_catch_exhaustion();
    job.world = world_start();
    g_auto(Log) log = log_open(!world_is_root(&job.world));
    g_autoptr(Error) error = command_line_parse(argv, &command);
    if (!error)
        error = obey(&command, &job, &log);
    if (error)
        log_error(&log, error);
    world_finish();
    return error ? (int)error->status : STATUS_OK;
}
