#include "lbm3d/setup/frontal_area.h"

#include <math.h>

enum { LARGEST_SIDE = 2048 };

ThicknessMap frontal_thickness(const Plan *plan, int axis)
{
    const Voxels *voxels = &plan->solids.voxels;
    const int *cells = plan->domain.cells, *first = voxels->box.first,
              *patch_cells = voxels->box.cells;
    const int across = axis == 0 ? 1 : 0, up = axis == 2 ? 1 : 2;
    const int every = pieces(MAX(cells[across], cells[up]), LARGEST_SIDE);
    ThicknessMap thickness = {pieces(cells[across], every), pieces(cells[up], every), NULL};
    thickness.depth = g_new0(double, (size_t)thickness.width *(size_t)thickness.height);

    const uint16_t *body = voxels->body;
    int cell[3];
    for (cell[2] = first[2]; cell[2] < first[2] + patch_cells[2]; cell[2]++)
        for (cell[1] = first[1]; cell[1] < first[1] + patch_cells[1]; cell[1]++)
            for (cell[0] = first[0]; cell[0] < first[0] + patch_cells[0]; cell[0]++)
                if (*body++)
                    thickness.depth[cell[up] / every * thickness.width + cell[across] / every]++;
    for (unsigned i = 0; i < voxels->cuts->len; i++) {
        const CutCell *cut = &g_array_index(voxels->cuts, CutCell, i);
        if (cut->body[XP + 2 * axis])
            thickness.depth[cut->cell[up] / every * thickness.width + cut->cell[across] / every] +=
                0.5;
    }
    world_sum(plan_world(plan), thickness.depth, thickness.width * thickness.height);
    return thickness;
}

int frontal_axis(const Plan *plan)
{
    const unsigned open = physics_open_faces(&plan->lattice.physics);
    const double *a = plan->options->fluid.acceleration;
    const int larger = fabs(a[1]) > fabs(a[0]) ? 1 : 0;
    return open ? first_face(open) / 2 : fabs(a[2]) > fabs(a[larger]) ? 2 : larger;
}

double frontal_blockage(const Plan *plan)
{
    const ThicknessMap thickness = frontal_thickness(plan, frontal_axis(plan));
    const int count = thickness.width * thickness.height;
    double hidden = 0;
    for (int i = 0; i < count; i++)
        hidden += thickness.depth[i] > 0;
    g_free(thickness.depth);
    return hidden / count;
}
