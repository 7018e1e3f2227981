#pragma once

#include "lbm3d/device/device.h"

/* What the user asks of a run, beyond its case file. It owns none of its strings. */
typedef struct {
    const char *case_path;
    const char *const *overrides; /* KEY=VALUE, ending with NULL */
    const char *output;           /* NULL if not given */
    const char *restart;          /* likewise */
    DeviceChoice device;
    bool resume, overwrite, check_only;
} RunRequest;
