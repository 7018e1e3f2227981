/* How the open faces drive the flow. */
#pragma once

#include "lbm3d/setup/faces.h"

/* A smaller net flow, as a share of the gross flow, is only rounding. */
#define MAX_IMBALANCE 1e-5

/* The share of its velocity that a face's ramp has reached at a time. */
double inflow_ramp(const Face *face, double time);

/* Gives what multiplies each face's velocity at a time in the user's units: its ramp times its
 * factor. Refuses a factor that is not finite. */
Error *inflow_factors(const Face faces[FACES], double time, FaceFactors *factors);

/* Whether any velocity face moves the fluid at time zero. */
bool inflow_starts_suddenly(const Face faces[FACES]);

/* Marks the pressure faces that resist backflow, and returns their mask. Unless the case says
 * otherwise, they are the faces of the lowest pressure, if a higher one or a velocity face drives
 * the flow, or if something else has `driven` it. */
unsigned inflow_guard_outlets(Face faces[FACES], bool driven);

/* Gives by how much the pressure faces' pressures have risen since time zero, in the user's units:
 * their mean rise, and what each face has beyond that. */
Error *inflow_pressure_rises(const Face faces[FACES], double time, double *common,
                             double rises[FACES]);

/* The mean speed, in the user's units, at which the velocity faces draw fluid in through the
 * pressure faces. Zero unless all pressure faces are guarded. */
double inflow_suction(const Face faces[FACES], const FaceFactors *factors, double spacing);

typedef struct {
    double fastest; /* speed on any face */
    double inflow;  /* the largest volume per time */
    int axis;       /* along which the most flows in */
} InflowPeak;

/* Finds the velocity faces' peak speed and inflow, in the user's units, over a run that lasts until
 * `end`, as if there were no ramps. A factor that is zero throughout counts as one, as does every
 * factor if `end` is zero. */
Error *inflow_peak(const Face faces[FACES], double end, InflowPeak *peak);
