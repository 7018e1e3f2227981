/* The areas of the flow along a duct's modelled walls; see kernels/boundary/wall_flux.h. */
#pragma once

#include "vicinity.h"

/* What a cell's links miss beside the bodies that are ducts. */
MissedVolume flux_areas_missed(const Scene *scene, const CutCell *cut, const LinkNormals *normals);

/* Notes the cells of other ranks that flux_areas_at reads. */
void flux_areas_want(Vicinity *around, Cell cell);

/* The areas of a stencil's cell, after the exchange. */
WallFluxAreas flux_areas_at(const Vicinity *around, Cell cell);
