/* How the open faces drive the flow. */
#pragma once

#include "lbm3d/setup/faces.h"

/* Each face's ramp times its factor. */
Error *inflow_factors(const Face faces[FACES], double time, FaceFactors *factors);

/* Marks the pressure faces that resist backflow, and returns their mask. Unless the case says, they
 * are those of the lowest pressure, if a higher one or a velocity face drives the flow. */
unsigned inflow_guard_outlets(Face faces[FACES]);

/* The mean speed at which the velocity faces draw fluid in through the pressure faces, if all of
 * those are guarded; or zero. */
double inflow_suction(const Face faces[FACES], const FaceFactors *factors, double spacing);

typedef struct {
    double fastest; /* speed on any face */
    double inflow;  /* the largest volume per time */
    int axis;       /* along which the most flows in */
} InflowPeak;

/* Over a run that lasts until `end`, as if there were no ramps. Where a factor is zero throughout,
 * or there is no run, it counts as one. */
Error *inflow_peak(const Face faces[FACES], double end, InflowPeak *peak);

/* Refuses a net flow into or out of a box that has no pressure face. */
Error *inflow_check_balance(const Face faces[FACES], double end);
