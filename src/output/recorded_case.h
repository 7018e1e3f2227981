#pragma once

#include "lbm3d/output/folder.h"

/* Writes case.cfg, unless that is an input. Only the root rank calls it. */
Error *recorded_case_write(const Folder *folder);
