/* The openings as a network, in which one pressure within the vessel drives each outlet. It gives
 * the plan its estimates and the run its start. All is in the user's units. */
#pragma once

#include "lbm3d/setup/plan.h"

/* The most that the openings ask of a run. */
typedef struct {
    double inflow;     /* of the openings and the faces, or the flow that the pressures drive */
    double fastest;    /* in any inlet's profile, or in that of a flow that the pressures drive */
    double mean_speed; /* through any opening */
    double pressure_range; /* among the outlets, at one time */
    double pressure;       /* the outlets' mean */
} NetworkPeak;

/* Surveys a run that lasts until `end`. It also sets the openings' peak inflow, their kinds of
 * profile, and the Windkessels' starting pressures. */
Error *network_survey(Plan *plan, double end, NetworkPeak *peak);

/* Gives each opening's flow into the fluid at a time just after the start. */
Error *network_starting_flows(const Plan *plan, double time, double *inflows);
