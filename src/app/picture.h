#pragma once

#include "lbm3d/flow/flow.h"

/* Collective. Draws the speed in the plane half-way across the box's shortest side. */
Error *picture_write(const char *folder, Flow *flow);
