#pragma once

#include "lbm3d/setup/options.h"

/* Refuses settings of heat and of the scalars that are missing, or that conflict. */
Error *scalars_check(const FlowOptions *options);
