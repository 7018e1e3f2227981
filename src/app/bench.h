/* lbm3d --bench: how fast this machine's memory is, and how near the steps come to that. */
#pragma once

#include "command_line.h"

#include "lbm3d/base/log.h"
#include "lbm3d/parallel/world.h"

Error *bench_run(const CommandLine *command, const World *world, Log *log);
