/* Opening each kind of device. */
#pragma once

#include "backend.h"

#include "lbm3d/device/device.h"

/* Fills in `device` for the CPU. Ranks that share a node each take their share of its cores, unless
 * OMP_NUM_THREADS is set. */
void cpu_open(NodeShare share, Device *device);

/* Makes this rank's GPU current and fills in `device`. On failure the error's message says why
 * there is no GPU to use. */
Error *gpu_open(NodeShare share, Device *device);
