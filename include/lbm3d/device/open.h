#pragma once

#include "lbm3d/device/device.h"

/* Opens the GPU or the CPU; a device needs no closing. The ranks of a node take the GPUs that they
 * see in turn. A GPU counts as this rank's alone, until world_share_gpu finds the others on it. */
Error *device_open(DeviceChoice choice, NodeShare share, Device *device);
