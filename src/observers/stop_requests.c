#include "lbm3d/observers/stop_requests.h"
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

void stop_signals_catch(void)
{
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not end a run */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is reported like a full disk */
    handle_stop_signals(note_signal);
}

void stop_signals_restore(void)
{
    handle_stop_signals(SIG_DFL);
}

StopRequests stop_requests_start(const Job *job)
{
    const double bytes = plan_cell_count(&job->plan) * scheme_components(job->plan.lattice.scheme) *
                         (double)precision_bytes(job->plan.lattice.precision);
    const double now = clock_now();
    const double tenth_of_limit = 6 * job->source.options.time.wall_minutes;
    return (StopRequests){job, now, now,
                          .checkpoint_seconds = fmin(bytes / SLOW_DISK, tenth_of_limit)};
}

StopRequest stop_requests_poll(StopRequests *requests)
{
    const CaseOptions *options = &requests->job->source.options;
    const double now = clock_now(), limit = 60 * options->time.wall_minutes;
    const double interval = 60 * options->checkpoint.every_minutes;
    requests->longest_round = fmax(requests->longest_round, now - requests->last_poll);
    requests->last_poll = now;
    /* Room for another round and a checkpoint, each twice over, which covers the last snapshot, and
     * for MPI to start and finish. */
    const double reserve = 2 * (requests->longest_round + requests->checkpoint_seconds) + 1;

    const World *world = &requests->job->world;
    if (world_any(world, signalled))
        return (StopRequest){"a signal", true};
    if (world_any(world, limit > 0 && now - requests->job->started + reserve >= limit))
        return (StopRequest){"time.wall_minutes", true};
    return (StopRequest){
        NULL, world_any(world, interval > 0 && now - requests->last_checkpoint >= interval)};
}

void stop_requests_checkpoint_done(StopRequests *requests)
{
    const double now = clock_now();
    requests->checkpoint_seconds = now - requests->last_poll;
    requests->last_poll = requests->last_checkpoint = now;
}
