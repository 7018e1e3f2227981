/* Making a scene from the geometry list of a case. */
#pragma once

#include "lbm3d/geometry/scene.h"

/* Reads and checks every body, and places it in the domain. An error names its setting, as in
 * "geometry.[2].file". `options` must outlive the scene, which the caller clears, after a failure
 * too. */
Error *scene_load_at(const GeometryOptions *options, const Domain *domain, const bool periodic[3],
                     const SceneSite *site, Scene *scene);

/* Calls scene_load_at() for a domain with no velocity or pressure face and no domain.fluid_at. */
static inline Error *scene_load(const GeometryOptions *options, const Domain *domain,
                                const bool periodic[3], Scene *scene)
{
    return scene_load_at(options, domain, periodic, &(SceneSite){0}, scene);
}
