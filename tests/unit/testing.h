#pragma once

#include "lbm3d/base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's own comparison rounds to float, and passes NaN. */
#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        const double near_value = (value), near_expected = (expected);                             \
        if (!(fabs(near_value - near_expected) <= (tolerance)))                                    \
            fail_msg("%s is %.17g, not %.17g", #value, near_value, near_expected);                 \
    } while (0)

static inline void assert_succeeds(const Error *error)
{
    if (error)
        fail_msg("%s", error->message);
}

#define TEST(name) static void name(__attribute__((unused)) void **test_state)
