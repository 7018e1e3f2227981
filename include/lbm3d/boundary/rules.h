#pragma once

#include "lbm3d/boundary/boundary.h"

/* Adds to the boundary's lattice a pass for each set of cells that some boundary rule treats. */
Error *boundary_apply_rules(Boundary *boundary);
