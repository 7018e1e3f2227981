#pragma once

#include "lbm3d/run/driver.h"

/* Follows a flow in time, to the case's end or until it is steady. */
extern const Driver FLOW_DRIVER;
