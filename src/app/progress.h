/* How far a run has come: one line that updates on a terminal, and ever rarer lines in a log. */
#pragma once

#include "summary.h"

typedef struct {
    double started, next_report; /* clock times */
} Progress;

Progress progress_start(const Log *log);
void progress_report(Progress *progress, const Job *job, const Summary *so_far,
                     const Simulation *simulation, Log *log);
void progress_conclude(const Job *job, const Summary *summary, Log *log);

/* Says nothing if no pressure step was taken. */
void progress_pressure_step(const PressureReport *report, Log *log);

/* Gives what a measurement of permeability found. */
void progress_results(const Job *job, const Summary *summary, Log *log);
