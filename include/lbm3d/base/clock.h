#pragma once

#include <glib.h>

/* Seconds since some fixed moment. */
static inline double clock_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
