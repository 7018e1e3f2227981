/* Everything that is settled before a run starts. Making a job writes nothing. */
#pragma once

#include "command_line.h"
#include "lbm3d/base/log.h"
#include "lbm3d/case/case.h"
#include "lbm3d/flow/plan.h"

/* Its parts point at one another, so it must not move. */
typedef struct {
    const CommandLine *command;
    const World *world;
    Case source;
    Device device;
    FlowPlan flow;
    int64_t last_step;
    double bytes; /* of device memory on this rank */
    char *folder;
} Job;

/* Collective. After a failure the job must still be cleared. */
Error *job_create(const CommandLine *command, const World *world, Job *job);
void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* Collective. Fails if the job needs more memory than is free. */
Error *job_check_memory(const Job *job);

double job_bytes_per_cell(const Job *job);

/* Prints the plan. */
void job_report(const Job *job, Log *log);
