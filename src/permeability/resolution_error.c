#include "resolution_error.h"

#include <math.h>

/* The error is of first order in the voxel, and grows faster once throats close or open by chance.
 * The factor covers 95% of the scans that it was fitted to; see docs/permeability.md. */
static const double FACTOR = 0.27, CHANCE_RADIUS = 2, CALIBRATED_MAGIC = 3.0 / 16;

double resolution_error(const Plan *plan, double throat_radius)
{
    const Scene *scene = &plan->solids.scene;
    bool is_calibrated = scene->count > 0 && plan->options->solver.magic == CALIBRATED_MAGIC;
    for (int body = 0; body < scene->count; body++)
        is_calibrated &= scene->bodies[body].image != NULL;
    for (int axis = 0; axis < 3; axis++)
        is_calibrated &= plan->domain.cells[axis] > 1;
    if (!is_calibrated)
        return NAN;
    return FACTOR / throat_radius * fmax(1, CHANCE_RADIUS / throat_radius);
}
