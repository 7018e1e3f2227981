#include "run.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/io/grid_file.h"

#include <signal.h>
#include <unistd.h>

static Error *run_case(const CommandLine *command, const World *world, Log *log)
{
    const double started = clock_now();
    log->quiet = command->quiet;
    g_auto(Job) job = {0};
    TRY(job_create(command, world, &job));
    return run_job(&job, started, log);
}

static Error *obey(int argc, char **argv, const World *world, Log *log)
{
    g_auto(CommandLine) command = {0};
    TRY(command_line_parse(argc, argv, &command));
    if (command.action == ACTION_HELP) {
        log_line(log, "%s", command_line_help());
    } else if (command.action == ACTION_VERSION) {
        log_line(log, "lbm3d " LBM3D_VERSION);
    } else if (command.action == ACTION_SETTINGS) {
        g_autofree char *table = case_reference();
        log_line(log, "%s", g_strchomp(table));
    } else {
        return run_case(&command, world, log);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    /* A closed pipe must not end a run, and a file size limit should be reported like a full disk.
     */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const World world = world_start();
    Log log = log_open(!world_is_root(&world));
    g_autoptr(Error) error = obey(argc, argv, &world, &log);
    if (error)
        log_error(&log, error);
    /* After a failed write, HDF5 can hang or crash while MPI shuts down. */
    if (error && grid_files_left_open())
        _exit((int)error->status);
    world_finish();
    return error ? (int)error->status : STATUS_OK;
}
