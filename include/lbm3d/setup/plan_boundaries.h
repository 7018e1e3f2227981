#pragma once

#include "lbm3d/setup/plan.h"

/* What the memory can hold: the whole box, perhaps its fluid, or not even that. */
typedef enum { ROOM_FOR_BOX, ROOM_FOR_FLUID, ROOM_FOR_NOTHING } Room;

/* Collective. The fourth stage of a plan: the bodies, the storage, and the faces' values. With room
 * for nothing the plan is coarse: it reads its bodies but gives them no cells, and evaluates
 * formulas in a bounded sample. */
Error *plan_boundaries(Plan *plan, Room room);
