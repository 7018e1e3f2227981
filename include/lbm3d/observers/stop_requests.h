/* What the world outside asks of a run: signals, and the wall clock. */
#pragma once

#include "lbm3d/run/job.h"

typedef struct {
    const Job *job;
    double last_poll, last_checkpoint; /* clock times */
    double longest_round;              /* between two looks, less any checkpoint */
    double checkpoint_seconds;         /* measured, or until then a cautious guess */
} StopRequests;

typedef struct {
    const char *stop_reason; /* NULL to go on */
    bool checkpoint;
} StopRequest;

/* From now on SIGUSR1, SIGUSR2, SIGTERM, SIGINT and SIGXCPU ask for a stop, and so does SIGHUP
 * unless it was ignored. A second SIGINT ends the program. SIGPIPE and SIGXFSZ are ignored. */
void stop_signals_catch(void);

/* Lets the signals that ask for a stop end the program again. */
void stop_signals_restore(void);

/* Starts watching the signals and the wall clock for a job, which must outlive the result. */
StopRequests stop_requests_start(const Job *job);

/* Collective. Returns what the signals and the clock now ask for, the same on every rank. */
StopRequest stop_requests_poll(StopRequests *requests);

/* Notes that a checkpoint was written just now, since the last look. */
void stop_requests_checkpoint_done(StopRequests *requests);
