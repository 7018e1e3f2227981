/* Putting the bodies of a case on its cells. */
#pragma once

#include "lbm3d/grid/layout.h"
#include "lbm3d/setup/solids.h"

/* Collective. Reads and places the bodies. `options` must outlive `solids`, which the caller
 * clears, after a failure too. */
Error *solids_load(const GeometryOptions *options, const Domain *domain, const SceneSite *site,
                   const Layout *layout, Solids *solids);

/* Collective. Finds the solid cells and cut links of the loaded bodies, fills the fluid that is
 * shut off, and counts the result. Refuses a body that touches no cell or leaves no fluid. */
Error *solids_voxelise(Solids *solids, const DomainOptions *domain, const Layout *layout);
