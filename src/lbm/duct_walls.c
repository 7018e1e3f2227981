#include "lbm3d/lbm/duct_walls.h"

bool duct_walls_exist(const LatticeOptions *options)
{
    bool exist = options->duct_faces;
    for (int body = 0; options->sampled_scene && body < options->sampled_scene->count; body++)
        exist |= options->sampled_scene->bodies[body].is_duct;
    return exist;
}

float duct_fixed_slip(const LatticeOptions *options)
{
    const StepPhysics *physics = &options->physics;
    return options->duct_faces && physics->velocity_faces ? physics->inlet_slip : -1;
}

/* The index of a cell in the voxels' cuts; negative if it has no walls with normals. */
static int find_cut(const LatticeOptions *options, const int cell[3])
{
    return options->sampled_scene && box_holds(&options->layout.patch, cell)
               ? voxels_find_cut(options->voxels, cell)
               : -1;
}

double duct_overhang(const LatticeOptions *options, const int cell[3])
{
    const int index = find_cut(options, cell);
    if (index < 0)
        return 0;
    const CutCell *cut = &g_array_index(options->voxels->cuts, CutCell, index);
    return cut_cell_overhang(cut, options->voxels->normals[index].of,
                             cut_cell_duct_walls(options->sampled_scene, cut));
}

/* Each wall beside the cell takes one of the diagonal links through the face. */
float duct_end_area(const LatticeOptions *options, const int cell[3], int axis)
{
    unsigned sides = 0;
    for (int side = 0; side < FACES; side++)
        if (cell[side / 2] == (side % 2 ? options->layout.whole.cells[side / 2] - 1 : 0))
            sides |= 1U << side;
    unsigned walls = faces_axial_links(sides & options->duct_faces);
    const int index = find_cut(options, cell);
    if (index >= 0) {
        const CutCell *cut = &g_array_index(options->voxels->cuts, CutCell, index);
        walls = (walls & ~cut_cell_walls(cut)) | cut_cell_duct_walls(options->sampled_scene, cut);
    }
    double area = duct_overhang(options, cell);
    FOR_LINKS (link, walls & AXIAL_LINKS)
        area += link_velocity(link, axis) ? 0 : 1.0 / 6;
    return (float)area;
}
