#pragma once

#include "lbm3d/device/device.h"

typedef enum {
    ACTION_RUN,
    ACTION_CHECK,
    ACTION_BENCH,
    ACTION_HELP,
    ACTION_SETTINGS,
    ACTION_VERSION
} Action;

typedef struct {
    Action action;
    const char *case_path;
    const char **overrides; /* ends with NULL */
    const char *output;     /* NULL if not given */
    const char *restart;    /* likewise */
    const char *json;       /* likewise */
    int size;               /* of the benchmark's box; zero if not given */
    DeviceChoice device;
    bool resume, overwrite, quiet;
} CommandLine;

/* After a failure the result must still be cleared. */
Error *command_line_parse(int argc, char **argv, CommandLine *command);
void command_line_clear(CommandLine *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_line_clear)

const char *command_line_help(void);
