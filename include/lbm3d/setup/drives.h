/* All that drives a flow through its boundaries: the open faces and the openings together. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Returns the Waveforms that change with time and that move the fluid, which stay the plan's. The
 * pressure of a lone outlet does not. The caller frees the array. */
GPtrArray *drives_list(const Plan *plan);

/* Whether a velocity face or an opening's inflow moves the fluid at time zero. */
bool drives_start_suddenly(const Plan *plan);

/* Whether the fluid has a pressure face or an opening at a pressure. */
bool drives_have_outlet(const Plan *plan);

/* Refuses a table that ends before the time `end`. */
Error *drives_check_tables(const Plan *plan, double end);

/* Refuses what no flow can follow up to the time `end`: a net inflow without an outlet, and a face
 * whose pressure changes unevenly. */
Error *drives_check(const Plan *plan, double end);

/* Gives the most by which the pressure faces' differences grow up to the time `end`. */
Error *drives_pressure_swing(const Plan *plan, double end, double *swing);

/* Gives the net volume per time that the velocity faces bring at a time. */
Error *drives_face_inflow(const Plan *plan, double time, double *inflow);

/* Returns the paths of the tables, which stay the plan's. The caller frees the array. */
GPtrArray *drives_table_paths(const Plan *plan);
