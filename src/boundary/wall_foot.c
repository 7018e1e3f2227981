#include "wall_foot.h"

#include "lbm3d/base/vector.h"

/* In cells. Eddies grow up to a distance of 0.05, and the wall leaks much up to 0.1. */
static const double WALL_CLEARANCE = 0.2;

static double dot(const float a[3], const float b[3])
{
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
}

/* How far a link advances towards a wall with this normal. */
static double approach(int link, const float normal[3])
{
    return -dot(normal, (float[3]){(float)link_velocity(link, 0), (float)link_velocity(link, 1),
                                   (float)link_velocity(link, 2)});
}

static int shortest_link(const CutCell *cut)
{
    int shortest = -1;
    double least = INFINITY;
    FOR_LINKS (link, cut_cell_walls(cut)) {
        const double length = cut->fraction[link] * (link < XP_YP ? 1 : G_SQRT2);
        if (length < least) {
            least = length;
            shortest = link;
        }
    }
    return shortest;
}

bool wall_follows_lattice(const float normal[3])
{
    double sum = 0, axes = 0;
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(normal[axis]) > 0.3F) {
            sum += fabsf(normal[axis]);
            axes++;
        }
    return sum > 0.99 * sqrt(axes);
}

void wall_keep_clear(CutCell *cut, const LinkNormals *normals)
{
    FOR_LINKS (link, cut_cell_walls(cut)) {
        const double facing = approach(link, normals->of[link]);
        if (facing > 0.5 && wall_follows_lattice(normals->of[link]))
            cut->fraction[link] = fmaxf(cut->fraction[link], (float)(WALL_CLEARANCE / facing));
    }
}

/* The links that meet the same side of the wall as the shortest one are averaged, and those that
 * meet it squarely count most. On a curved wall, a point's distance along its own normal and along
 * the foot's err by as much either way. */
WallElement wall_foot(const CutCell *cut, const LinkNormals *normals)
{
    const int shortest = shortest_link(cut);
    WallElement element = {
        {{cut->cell[0], cut->cell[1], cut->cell[2]}}, -1, {1}, 0.5F, .link = MAX(shortest, 0)};
    if (shortest < 0)
        return element;
    element.body = cut->body[shortest] - 1;
    double weights[LINKS] = {0}, sum[3] = {0}, total = 0, distance = 0;
    FOR_LINKS (link, cut_cell_walls(cut)) {
        const float *normal = normals->of[link];
        const double facing = fmax(approach(link, normal), 1e-3);
        element.area += (float)(6 * link_weight(link) * facing);
        if (dot(normal, normals->of[shortest]) > SHARP_ALIGNMENT)
            weights[link] = link_weight(link) * facing * facing * facing;
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += weights[link] * normal[axis];
        total += weights[link];
    }
    for (int axis = 0; axis < 3; axis++)
        element.normal[axis] = (float)(sum[axis] / vector_length(sum));
    for (int link = 0; link < LINKS; link++)
        if (weights[link] > 0)
            distance += weights[link] * cut->fraction[link] *
                        (approach(link, normals->of[link]) + approach(link, element.normal)) / 2;
    element.distance = (float)fmax(distance / total, 0);
    return element;
}
