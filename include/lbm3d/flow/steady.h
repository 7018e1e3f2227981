/* Telling when a flow has stopped changing. */
#pragma once

#include "lbm3d/flow/flow.h"

typedef struct {
    Field remembered; /* the velocity at the last look */
    int64_t remembered_step;
} Steady;

double steady_bytes(const FlowPlan *plan);

/* The steps in one flow time, which is the longest side over the typical speed. */
double steady_flow_time(const FlowPlan *plan);

/* The steps in which viscosity reaches across the longest side. */
double steady_viscous_time(const FlowPlan *plan);

/* The steps between looks, which follow the shorter of those two times. */
int64_t steady_interval(const FlowPlan *plan);

/* Collective. Takes a first look at the flow. After a failure it must still be destroyed. */
Error *steady_create(Flow *flow, Steady *steady);
void steady_destroy(Steady *steady);

/* Collective. The velocity's relative L2 change per flow time, since the last look. */
Error *steady_measure(Steady *steady, Flow *flow, double *change);
