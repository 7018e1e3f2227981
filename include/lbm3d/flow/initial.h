/* The starting state, from the user's formulas. */
#pragma once

#include "lbm3d/flow/units.h"
#include "lbm3d/lbm/lattice.h"

/* Collective. Each rank looks at the cells of its `box`, and gets the survey of them all. */
Error *initial_survey(const InitialOptions *options, const Domain *domain, const World *world,
                      const Box *box, InitialSurvey *survey);

Error *initial_apply(const InitialOptions *options, const Domain *domain, const Units *units,
                     Lattice *lattice);
