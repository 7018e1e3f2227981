#pragma once

#include "lbm3d/output/folder.h"

/* Collective. Writes the geometry into the output folder, for ParaView and as pictures. Its files
 * are no part of a run's output. */
Error *preview_write(const Folder *folder, Log *log);
