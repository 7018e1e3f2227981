/* Telling when a flow has stopped changing. */
#pragma once

#include "lbm3d/flow/simulation.h"

typedef struct {
    Field remembered;        /* the velocity at the last look */
    int64_t remembered_step; /* negative before the first */
    double change; /* the velocity's, relative and per flow time; NaN before the second look */
} Steady;

double steady_bytes(const Plan *plan);

/* The steps in one flow time, which is the longest side over the typical speed. */
double steady_flow_time(const Plan *plan);

/* The steps in which viscosity reaches across the longest side. */
double steady_viscous_time(const Plan *plan);

/* The steps between looks, which follow the shorter of those two times. */
int64_t steady_interval(const Plan *plan);

/* Collective. After a failure it must still be destroyed. */
Error *steady_create(const Plan *plan, Steady *steady);
void steady_destroy(Steady *steady);

/* Collective. Remembers the velocity, and measures the change if it remembered one before. */
Error *steady_check(Steady *steady, Simulation *simulation);
