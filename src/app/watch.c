#include "watch.h"

#include "lbm3d/base/clock.h"

#include <math.h>
#include <signal.h>

/* Bytes a second, for guessing how long the first checkpoint will take. */
static const double SLOW_DISK = 1e8;

static volatile sig_atomic_t signalled; /* a handler has no other way out */

static void note_signal(G_GNUC_UNUSED int number)
{
    signalled = 1;
}

/* SIGXCPU comes at the soft limit of processor time. */
static const int STOP_SIGNALS[] = {SIGUSR1, SIGUSR2, SIGTERM, SIGINT, SIGHUP, SIGXCPU};

/* Whether the program was started with SIGHUP ignored, as under nohup. */
static bool ignores_hangup(void)
{
    static int ignores = -1;
    struct sigaction inherited;
    if (ignores < 0)
        ignores = sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
    return ignores;
}

static void handle_stop_signals(void (*handler)(int))
{
    const bool immune = ignores_hangup();
    for (size_t i = 0; i < G_N_ELEMENTS(STOP_SIGNALS); i++) {
        const int number = STOP_SIGNALS[i];
        const struct sigaction action = {
            .sa_handler = number == SIGHUP && immune ? SIG_IGN : handler,
            .sa_flags = SA_RESTART | (number == SIGINT ? (int)SA_RESETHAND : 0)};
        sigaction(number, &action, NULL);
    }
}

void watch_signals(void)
{
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not end a run */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is reported like a full disk */
    handle_stop_signals(note_signal);
}

void watch_restore_signals(void)
{
    handle_stop_signals(SIG_DFL);
}

Watch watch_start(const Job *job)
{
    const double bytes = flow_plan_cell_count(&job->flow) *
                         scheme_components(job->flow.lattice.scheme) *
                         (double)precision_bytes(job->flow.lattice.precision);
    const double now = clock_now();
    const double tenth_of_limit = 6 * job->source.options.time.wall_minutes;
    return (Watch){job, now, now, .checkpoint_seconds = fmin(bytes / SLOW_DISK, tenth_of_limit)};
}

Request watch_look(Watch *watch)
{
    const CaseOptions *options = &watch->job->source.options;
    const double now = clock_now(), limit = 60 * options->time.wall_minutes;
    const double interval = 60 * options->checkpoint.every_minutes;
    watch->longest_round = fmax(watch->longest_round, now - watch->last_look);
    watch->last_look = now;
    /* Room for another round and a checkpoint, each twice over, which covers the last snapshot, and
     * for MPI to start and finish. */
    const double reserve = 2 * (watch->longest_round + watch->checkpoint_seconds) + 1;

    const World *world = &watch->job->world;
    if (world_any(world, signalled))
        return (Request){"a signal", true};
    if (world_any(world, limit > 0 && now - watch->job->started + reserve >= limit))
        return (Request){"time.wall_minutes", true};
    return (Request){NULL,
                     world_any(world, interval > 0 && now - watch->last_checkpoint >= interval)};
}

void watch_checkpoint_done(Watch *watch)
{
    const double now = clock_now();
    watch->checkpoint_seconds = now - watch->last_look;
    watch->last_look = watch->last_checkpoint = now;
}
