#include "lbm3d/base/log.h"

#include <stdio.h>
#include <unistd.h>

/* mpirun gives its ranks a terminal even when its own output goes to a file. */
Log log_open(bool silent)
{
    const bool under_mpirun = g_getenv("OMPI_COMM_WORLD_SIZE");
    return (Log){.silent = silent,
                 .on_terminal = isatty(STDOUT_FILENO) && !under_mpirun,
                 .warnings = g_ptr_array_new_with_free_func(g_free)};
}

void log_clear(Log *log)
{
    g_ptr_array_unref(log->warnings);
}

static void emit(Log *log, FILE *stream, const char *before, const char *text, const char *after)
{
    if (log->silent || (log->quiet && stream == stdout))
        return;
    if (log->status_shown) {
        fputs("\r\033[K", stdout);
        fflush(stdout);
        log->status_shown = false;
    }
    fprintf(stream, "%s%s%s", before, text, after);
    fflush(stream);
}

void log_line(Log *log, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    emit(log, stdout, "", text, "\n");
}

void log_warning(Log *log, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    emit(log, stderr, "warning: ", text, "\n");
    g_ptr_array_add(log->warnings, g_utf8_make_valid(text, -1));
}

void log_error(Log *log, const Error *error)
{
    g_autofree char *text = error_text(error);
    emit(log, stderr, "", text, "\n");
}

void log_status(Log *log, const char *text)
{
    emit(log, stdout, "", text, log->on_terminal ? "" : "\n");
    log->status_shown = log->on_terminal && !log->quiet;
}
