/* The defaults that depend on the flow. Each choice is made in the job's options and plan, recorded
 * in its case, and added to job->choices with its reason. */
#pragma once

#include "lbm3d/run/job.h"

/* Collective. Chooses the start and the absorbing faces, before the plan has its units. */
Error *choose_start(Job *job);

/* Collective. Chooses LES, TRT's parameter and the precision, once the plan has its units, and fits
 * the faces' edges to them. */
Error *choose_solver(Job *job);

/* Records `value` as the default of the setting `key`, and lists it in the plan with its reason.
 * The caller changes the options to match. */
Error *choose(Job *job, const char *key, const char *value, const char *reason);

/* Records three numbers as the default of the setting `key`, unless the case gives it. */
Error *choice_record_vector(Job *job, const char *key, double x, double y, double z);

/* Whether a restart goes on with the checkpoint's value of a setting that neither case gives. */
bool choice_is_kept(const Job *job, const char *key);

/* Chooses solver.wall_model, once LES is chosen, and with it the bodies' boundary layers. */
Error *choose_wall_model(Job *job);
