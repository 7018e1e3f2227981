/* Finding the caps of a scene's openings. */
#pragma once

#include "lbm3d/geometry/cap.h"
#include "lbm3d/geometry/voxels.h"

/* What the searches in one scene share. */
typedef struct CapSearch CapSearch;

/* Starts the searches in a scene, whose holes they mark as taken. Free the result with
 * cap_search_free. */
CapSearch *cap_search_new(Scene *scene);

/* Frees a search. */
void cap_search_free(CapSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CapSearch, cap_search_free)

/* Finds the wetted cap that the options name, for the caller to clear. An error names no setting.
 */
Error *cap_search_find(CapSearch *search, const CapOptions *options, Cap *cap);

/* Returns an array of Cap, for the caller to free: the wetted rims of inverted meshes that no
 * search has taken, and that are at least `width` cells wide. */
GArray *cap_search_spare_rims(CapSearch *search, double width);

/* The mask of a cell's cut links that leave the fluid through a cap. */
unsigned cap_links(const Cap *cap, const CutCell *cut);
