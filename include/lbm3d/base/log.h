/* What a run tells its user: news on standard output, warnings and errors on standard error. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

typedef struct {
    bool silent;      /* says nothing at all: every rank but the first */
    bool quiet;       /* gives only warnings and errors */
    bool on_terminal; /* standard output is one */
    bool status_shown;
} Log;

Log log_open(bool silent);
void log_line(Log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);
void log_warning(Log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);
void log_error(Log *log, const Error *error);

/* On a terminal, a line that the next output replaces; elsewhere an ordinary line. */
void log_status(Log *log, const char *text);
