#include "lbm3d/base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

ShortText text_exact(double value)
{
    ShortText result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value)
            break;
    }
    return result;
}

ShortText text_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB", NULL};
    const char *const *unit = units;
    for (; bytes >= 999.5 && unit[1]; unit++)
        bytes /= 1000;
    ShortText result;
    snprintf(result.text, sizeof result.text, "%.3g %s", bytes, *unit);
    return result;
}

ShortText text_duration(double seconds)
{
    const double whole = round(seconds), minutes = floor(whole / 60);
    ShortText result;
    if (whole < 60)
        snprintf(result.text, sizeof result.text, "%.1f s", seconds);
    else if (minutes < 60)
        snprintf(result.text, sizeof result.text, "%.0f min %02.0f s", minutes, fmod(whole, 60));
    else
        snprintf(result.text, sizeof result.text, "%.0f h %02.0f min", floor(minutes / 60),
                 fmod(minutes, 60));
    return result;
}
