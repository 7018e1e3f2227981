#pragma once

#include "lbm3d/run/observer.h"

/* Samples the permeability, and ends each axis's flow. Its state is a Permeameter. */
extern const ObserverType PERMEAMETER_OBSERVER;
