/* The velocity and pressure at a point, or along a line, interpolated from the cells round it. */
#pragma once

#include "lbm3d/diagnostics/cell_sampler.h"
#include "lbm3d/diagnostics/stencil.h"
#include "lbm3d/simulation/simulation.h"

/* Refuses a probe that is neither a point nor a line, or that leaves the box. */
Error *probes_check(const ProbeList *list, const Domain *domain);

static inline int probe_points(const ProbeOptions *options)
{
    return options->has_at ? 1 : (int)options->points;
}

/* The most memory that a list's probes take on one rank: on the device, and on the host. */
double probes_device_bytes(const ProbeList *list, const Plan *plan);
double probes_host_bytes(const ProbeList *list, const Plan *plan);

typedef struct {
    const ProbeOptions *options;
    const Plan *plan;
    Stencil *stencils; /* one for each point */
    CellSampler sampler;
} Probe;

/* Collective. */
void probe_plan(const ProbeOptions *options, const Plan *plan, Probe *probe);

/* Takes the device's memory for a planned probe. After a failure it must still be destroyed. */
Error *probe_create(const Simulation *simulation, Probe *probe);
void probe_destroy(Probe *probe);

typedef struct {
    double position[3], velocity[3], pressure; /* the last two are zero deep in a body */
    bool in_body;
} ProbeReading;

/* Collective. Gives one for each point. */
Error *probe_read(Probe *probe, ProbeReading *readings);
