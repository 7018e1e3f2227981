#pragma once

#include "lbm3d/diagnostics/quantities.h"
#include "lbm3d/io/manifest.h"

/* Collective. Draws the speed in a mid-plane of the box, with solid cells in grey. */
Error *picture_write(const char *folder, Manifest *manifest, Simulation *simulation);
