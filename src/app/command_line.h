#pragma once

#include "lbm3d/bench/bench.h"
#include "lbm3d/run/request.h"

/* The options as they were typed. Each string is NULL if it was not given. */
typedef struct {
    char **case_paths, **overrides; /* each ends with NULL */
    char *output, *device, *restart, *size, *json;
    gboolean check, overwrite, resume, quiet, bench, settings, version, help;
} Options;

typedef struct {
    Options options;
    char *help; /* the text for --help */
    RunRequest run;
    BenchRequest bench;
} CommandLine;

/* Reads and checks the program's arguments. The result must be cleared even after a failure. */
Error *command_line_parse(char **argv, CommandLine *command);

/* Frees the strings, to which the requests point. */
void command_line_clear(CommandLine *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_line_clear)
