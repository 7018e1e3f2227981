/* Failures. A call that can fail returns NULL on success, or an Error that the caller owns. */
#pragma once

#include <glib.h>

/* The program's exit statuses. */
typedef enum {
    STATUS_OK = 0,
    STATUS_MACHINE = 1,
    STATUS_INPUT = 2,
    STATUS_DIVERGED = 3,
    STATUS_STOPPED = 4,
    STATUS_NOT_CONVERGED = 5,
} Status;

typedef struct {
    Status status;
    char *where;   /* such as "cavity.cfg:7", or NULL */
    char *setting; /* the key of the setting at fault, or NULL */
    char *message;
} Error;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        Error *try_error = (call);                                                                 \
        if (try_error)                                                                             \
            return try_error;                                                                      \
    } while (0)

#define ERROR_CONSTRUCTOR(format_index)                                                            \
    __attribute__((returns_nonnull, format(printf, format_index, (format_index) + 1)))

/* Makes an error with a printf-style message. The caller frees it with error_free. */
Error *error_new(Status status, const char *format, ...) ERROR_CONSTRUCTOR(2);

/* Makes an error of bad input in one setting, which the caller owns. Code that knows where the
 * setting was written adds the place with error_locate. */
Error *error_in_setting(const char *setting, const char *format, ...) ERROR_CONSTRUCTOR(2);

/* Makes an error of the machine, which the caller owns. The message ends with the text of
 * `errno_value`. */
Error *error_from_errno(int errno_value, const char *format, ...) ERROR_CONSTRUCTOR(2);

/* Copies in the place and the setting where the error lacks them, and returns the same error. Any
 * argument may be NULL. */
Error *error_locate(Error *error, const char *where, const char *setting);

/* An error as one line, "where: setting: message". The caller frees it with g_free. */
char *error_text(const Error *error);

/* Frees an error and its strings. NULL is allowed. */
void error_free(Error *error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Error, error_free)
