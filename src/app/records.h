/* The text files of a run: case.cfg, monitor.csv and summary.json. Only the root rank writes them,
 * but every call is collective. */
#pragma once

#include "job.h"
#include "lbm3d/flow/flow.h"

typedef struct {
    const char *status;
    int64_t step;        /* reached */
    int64_t steps_taken; /* by this run */
    double setup_seconds, stepping_seconds, output_seconds;
} Summary;

/* Million cell updates a second; NaN before the first step. */
double summary_mlups(const Summary *summary, const Job *job);

/* Writes case.cfg, and the head of monitor.csv. */
Error *records_start(const Job *job);

Error *records_add_row(const Job *job, int64_t step, const FlowTotals *totals);
Error *records_finish(const Job *job, const Summary *summary);
