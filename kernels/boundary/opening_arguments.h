/* What host code passes to the openings' kernels, in the manner of kernels/lbm/arguments.h. */
#pragma once

#include "kernels/lbm/d3q19.h"

/* A wall cell with links that pass through an opening. Each of those links brings back
 * base + share * OpeningState.amplitude. */
typedef struct {
    int wall_cell, opening;
    unsigned links;
    float normal[3];   /* out of the fluid */
    float speed;       /* of an inlet's fastest link, for an amplitude of one */
    float developed;   /* the speed of a developed inflow of one through an outlet, in this cell */
    float flux[XP_YP]; /* each axial link's share of the opening's flow, for the pressure step */
    double share[LINKS]; /* an inlet's add up to one */
    double base[LINKS];  /* for the step that is about to be taken */
} OpeningCell;

/* What lies behind an opening, in the user's units. Zeros for an opening that is shut. */
typedef struct {
    bool is_inlet, is_outlet;
    double proximal, compliance, distal;
    double conductance; /* the sum of 2 w over its links: the outflow that a density excess of one
                           stops */
} OpeningCircuit;

/* An opening in the step that is about to be taken. All but the first are in the user's units. */
typedef struct {
    double amplitude; /* an inlet's mass for each step, or an outlet's density excess */
    double flow_rate; /* outwards */
    double pressure;
    double inner_pressure; /* from the cells before the opening */
    double capacitor;      /* before the step */
    double last_inflow;    /* through an outlet, in the step before; zero if it was an outflow */
} OpeningState;

/* The sums over an opening's links: of what leaves less `base`, and of `share` times the density
 * excess at the opening. So an inlet's pressure is weighted by its flow. */
enum { SUM_OUTFLOW, SUM_DENSITY, OPENING_SUMS };

/* A step's signals are each opening's inflow or distal pressure, and then these. */
enum { SIGNAL_LEVEL, SIGNAL_FACE_INFLOW, NETWORK_SIGNALS };

typedef struct {
    int count;
    const OpeningCircuit *circuits;
    OpeningState *states;
    double *level;        /* the pressure of the reference density, in the user's units */
    double *sums;         /* this rank's, which the kernel zeroes */
    const double *totals; /* of all ranks */
    const double *signals;
    bool advances;               /* the step will be taken */
    bool floats;                 /* the level follows the outlets, and is not a signal */
    const double *density_shift; /* of the absorbing faces; or NULL */
    double time_step, unit_flow, unit_pressure; /* in the user's units */
    double outlet_area;                         /* in cells */
} NetworkArgs;
