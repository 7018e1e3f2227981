/* The openings' places on the bodies and on the cells. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Finds each opening's cap and profile, and the spare rims, in the plan's loaded scene. */
Error *opening_cells_find_caps(Plan *plan);

/* Collective. Marks the cut links that pass through an opening, and refuses one without any. */
Error *opening_cells_mark(Plan *plan);

/* Collective. Refuses an opening whose cells were all made solid. */
Error *opening_cells_check_kept(const Plan *plan);
