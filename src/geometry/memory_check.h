/* Checks of the host's memory, made before an allocation that would abort the program. */
#pragma once

#include "lbm3d/base/error.h"

/* Returns an error of status 1 unless the host has `bytes` free. The message starts with the
 * formatted subject, goes on to both sizes, and ends with `remedy`. */
Error *memory_check(double bytes, const char *remedy, const char *format, ...) G_GNUC_PRINTF(3, 4);
