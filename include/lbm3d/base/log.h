/* What a run tells its user: news on standard output, warnings and errors on standard error. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

typedef struct {
    bool silent;      /* says nothing at all: every rank but the first */
    bool quiet;       /* gives only warnings and errors */
    bool on_terminal; /* standard output is a terminal */
    bool status_shown;
    GPtrArray *warnings; /* the text of each one given so far */
} Log;

/* Makes a log, which the caller clears. A `silent` one prints nothing. */
Log log_open(bool silent);

/* Frees the warnings that a log has kept. */
void log_clear(Log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Log, log_clear)

/* Prints a line on standard output, unless the log is quiet. */
void log_line(Log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints a line on standard error, after "warning: ", and keeps its text. */
void log_warning(Log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints an error on standard error. The caller still owns the error. */
void log_error(Log *log, const Error *error);

/* Prints a line of progress. On a terminal, the next output replaces it. */
void log_status(Log *log, const char *text);
