/* The plan of a flow within inverted bodies: its box, and its openings. */
#pragma once

#include "lbm3d/run/job.h"

/* Whether the case gives only its spacing, and has inverted bodies for a box to fit. */
bool vessel_needs_box(const Job *job);

/* Collective. Fits the box round those bodies. */
Error *choose_vessel_box(Job *job);

/* Refuses an open rim that has no opening, except in a check or a restart. */
Error *vessel_check_rims(Job *job);

/* Prints the openings, and with --check or in a restart the rims that have none. */
void vessel_report(const Job *job, Log *log);
