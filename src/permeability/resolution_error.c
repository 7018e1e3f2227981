#include "resolution_error.h"

#include <math.h>

/* The error is of first order in the voxel, and grows faster once throats close or open by chance.
 * The factor covers 95% of the scans that it was fitted to; see docs/permeability.md. */
static const double FACTOR = 0.27, CHANCE_RADIUS = 2, CALIBRATED_MAGIC = 3.0 / 16;

double resolution_error(const Plan *plan, double throat_radius)
{
    bool has_image = false;
    for (int body = 0; body < plan->solids.scene.count; body++)
        has_image |= plan->solids.scene.bodies[body].image != NULL;
    if (!has_image || plan->options->solver.magic != CALIBRATED_MAGIC)
        return NAN;
    return FACTOR / throat_radius * fmax(1, CHANCE_RADIUS / throat_radius);
}
