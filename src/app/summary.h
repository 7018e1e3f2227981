/* summary.json: how a run ended. */
#pragma once

#include "job.h"

#include "lbm3d/flow/permeability.h"

#define MILLIDARCY 9.869233e-16 /* square metres */

typedef struct {
    const char *status;
    int64_t step;        /* reached */
    int64_t steps_taken; /* by this run */
    double setup_seconds, stepping_seconds, output_seconds;
    PressureReport pressure_report;
    AxisResult axes[3]; /* of a measurement */
} Summary;

/* Million cell updates a second; NaN before the first step. */
double summary_mlups(const Summary *summary, const Job *job);

/* Collective. `flow` is NULL if it has diverged, and then nothing is measured on it. */
Error *summary_write(const Job *job, const Summary *summary, Simulation *simulation);

/* What the folder's summary says of an earlier run; all zeros if it has none. */
typedef struct {
    bool ended;            /* it wrote a summary */
    bool finished, steady; /* it came to its end; and that was the steady stop */
    bool stopped;
    int64_t step;
    double cells, time_step;
    uint64_t sample_checksum;
    double permeability_error[3]; /* NaN for an axis that it did not measure */
} EarlierRun;

EarlierRun summary_read(const char *folder);
