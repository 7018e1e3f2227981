#include "lbm3d/base/error.h"

static G_GNUC_PRINTF(2, 0) Error *error_from_list(Status status, const char *format, va_list values)
{
    Error *error = g_new0(Error, 1);
    error->status = status;
    error->message = g_strdup_vprintf(format, values);
    return error;
}

Error *error_new(Status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    Error *error = error_from_list(status, format, values);
    va_end(values);
    return error;
}

Error *error_in_setting(const char *setting, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    Error *error = error_from_list(STATUS_INPUT, format, values);
    va_end(values);
    error->setting = g_strdup(setting);
    return error;
}

Error *error_from_errno(int errno_value, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *action = g_strdup_vprintf(format, values);
    va_end(values);
    return error_new(STATUS_MACHINE, "%s: %s", action, g_strerror(errno_value));
}

Error *error_locate(Error *error, const char *where, const char *setting)
{
    if (error && !error->where)
        error->where = g_strdup(where);
    if (error && !error->setting)
        error->setting = g_strdup(setting);
    return error;
}

char *error_text(const Error *error)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: ", error->where ? error->where : "lbm3d");
    if (error->setting && *error->setting)
        g_string_append_printf(text, "%s: ", error->setting);
    g_string_append(text, error->message);
    return g_string_free(text, FALSE);
}

void error_free(Error *error)
{
    if (!error)
        return;
    g_free(error->where);
    g_free(error->setting);
    g_free(error->message);
    g_free(error);
}
