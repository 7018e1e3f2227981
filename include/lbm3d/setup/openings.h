/* The openings of a flow: inlets and outlets on the bodies' surfaces. */
#pragma once

#include "lbm3d/geometry/cap.h"
#include "lbm3d/setup/waveform.h"

typedef enum {
    OPENING_SHUT,  /* its inflow is zero, so it stays a wall */
    OPENING_INLET, /* has an inflow, of either sign */
    OPENING_OUTLET /* has a pressure */
} OpeningKind;

/* In the user's units. */
typedef struct {
    const OpeningOptions *options;
    OpeningKind kind;
    Waveform *waveform; /* of the inflow, or of the pressure behind the resistances */
    double proximal, compliance, distal; /* an outlet's Windkessel; zeros for what it lacks */
    Cap cap;
    double area;

    /* What network_survey finds. */
    bool turbulent;   /* the profile of what enters is */
    double capacitor; /* an outlet's pressure between its resistances, at time zero */
} Opening;

typedef struct {
    Opening *all;
    int count, inlets, outlets;
    double peak_inflow; /* the sum of the inlets' peaks, of either sign; see network_survey */
    GArray *spare_rims; /* of Cap: the open rims of vessels that have no opening; or NULL */
} Openings;

/* Makes the error for one of an opening's settings, which the caller owns. `member` may be NULL. */
Error *opening_error(int index, const char *member, const char *format, ...) ERROR_CONSTRUCTOR(3);

/* Checks the settings of the openings, and reads their tables. The options must outlive the
 * openings, which must be cleared even after a failure. */
Error *openings_read(const FlowOptions *options, Openings *openings);

/* Frees all that the openings hold. */
void openings_clear(Openings *openings);

/* Whether any fluid passes an opening. */
static inline bool openings_are_open(const Openings *openings)
{
    return openings->inlets + openings->outlets > 0;
}

/* Whether an opening is a Windkessel whose pressure lags its flow. */
static inline bool opening_has_capacitor(const Opening *opening)
{
    return opening->compliance * opening->distal > 0;
}

/* The power of the laminar profile that an inflow's speed follows. A turbulent one through an
 * outlet is even, since a profile fuller than the vessel's own would drive the flow. */
static inline double opening_profile_exponent(const Opening *opening)
{
    return !opening->turbulent ? 1 : opening->kind == OPENING_INLET ? 1.0 / 7 : 0;
}
