#pragma once

#include "lbm3d/run/driver.h"

/* Measures the permeability and the formation factor of the geometry along the case's axes. */
extern const Driver PERMEABILITY_DRIVER;
