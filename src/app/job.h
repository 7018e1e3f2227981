/* Everything that is settled before a run starts. Making a job writes nothing. */
#pragma once

#include "folder.h"
#include "lbm3d/case/case.h"
#include "restart.h"

/* Its parts point at one another, so it must not move. */
typedef struct {
    const CommandLine *command;
    double started; /* the clock time at which the program did */
    World world;    /* the ranks that have cells */
    bool idle;      /* this rank has none, and the rest of the job is not filled in */
    Case source;
    Device device;
    Restart restart;
    Plan plan;
    int64_t last_step;                  /* never reached by a measurement of permeability */
    Box region;                         /* that snapshots hold */
    double bytes;                       /* of device memory on this rank */
    double host_bytes, host_free_bytes; /* needed besides, and free when that was counted */
    Folder folder;
    bool already_done; /* --resume found the run finished */
} Job;

/* Runs on the root rank alone, and gives every rank its error. */
#define ON_ROOT(job, call) world_agree(&(job)->world, world_is_root(&(job)->world) ? (call) : NULL)

/* Collective. The caller has filled in the first three members, and must clear the job after a
 * failure too. */
Error *job_plan(Job *job, Log *log);
void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static inline bool job_measures(const Job *job)
{
    return job->source.options.flow.permeability.given;
}

static inline double job_bytes_per_cell(const Job *job)
{
    return job->bytes / box_volume(&job->plan.lattice.layout.patch);
}

/* Collective. Prints the plan. */
void job_report(const Job *job, Log *log);
