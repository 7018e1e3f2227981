/* The profile of a flow through a cap, from (s - lap) u = 1 on the cap's grid, with u = 0 on its
 * walls. Laminar flow along a duct has s = 0, and a large s leaves u uniform but near the walls. */
#include "lbm3d/base/vector.h"
#include "lbm3d/geometry/cap.h"

/* In cells: the thickness of a uniform profile's layer at the walls. A jump there would have no
 * finite pressure. */
static const double LAYER = 0.5;

static int node_count(const CapGrid *grid)
{
    return grid->size[0] * grid->size[1];
}

/* Sets `result` to (screening - lap) u, with the walls half-way between nodes, and returns its
 * scalar product with u. No fluid node lies in the grid's outer ring. */
static double apply(const CapGrid *grid, double screening, const double *u, double *result)
{
    const int steps[] = {-1, 1, -grid->size[0], grid->size[0]};
    double product = 0;
    for (int node = 0; node < node_count(grid); node++) {
        if (grid->kinds[node] != CAP_NODE_FLUID)
            continue;
        result[node] = screening * u[node];
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
            const CapNode kind = grid->kinds[node + steps[i]];
            result[node] += kind == CAP_NODE_FLUID  ? u[node] - u[node + steps[i]]
                            : kind == CAP_NODE_WALL ? 2 * u[node]
                                                    : 0;
        }
        product += u[node] * result[node];
    }
    return product;
}

/* By conjugate gradients. */
static void solve(const CapGrid *grid, double screening, double *u)
{
    const int count = node_count(grid);
    g_autofree double *residual = g_new0(double, count), *direction = g_new0(double, count),
                      *product = g_new0(double, count);
    double squared = 0;
    for (int node = 0; node < count; node++)
        squared += residual[node] = direction[node] = grid->kinds[node] == CAP_NODE_FLUID;
    const double enough = 1e-14 * squared;
    for (int iteration = 0; iteration < count && squared > enough; iteration++) {
        const double length = squared / apply(grid, screening, direction, product),
                     before = squared;
        squared = 0;
        for (int node = 0; node < count; node++) {
            u[node] += length * direction[node];
            residual[node] -= length * product[node];
            squared += residual[node] * residual[node];
        }
        for (int node = 0; node < count; node++)
            direction[node] = residual[node] + squared / before * direction[node];
    }
}

double cap_hydraulic_diameter(const Cap *cap)
{
    const CapGrid *grid = &cap->grid;
    const int steps[] = {-1, 1, -grid->size[0], grid->size[0]};
    double walls = 0;
    for (int node = 0; node < node_count(grid); node++)
        for (size_t i = 0; i < G_N_ELEMENTS(steps) && grid->kinds[node] == CAP_NODE_FLUID; i++)
            walls += grid->kinds[node + steps[i]] == CAP_NODE_WALL;
    return 4 * cap->area / (walls * vector_length(grid->axes[0]));
}

/* The least screening gives a cap without walls a solution. */
void cap_solve_profile(Cap *cap, bool uniform)
{
    CapGrid *grid = &cap->grid;
    const double pitch = vector_length(grid->axes[0]);
    double *speeds = grid->speeds = g_new0(double, node_count(grid)), peak = 0;
    solve(grid, pow(pitch / (uniform ? LAYER : 100 * cap->width), 2), speeds);
    for (int node = 0; node < node_count(grid); node++)
        peak = fmax(peak, speeds[node]);
    for (int node = 0; node < node_count(grid); node++)
        speeds[node] = fmax(speeds[node], 0) / peak;
}

/* A point beyond a mirror takes the speed of the nearest fluid. */
static double nearest_speed(const Cap *cap, const double place[2])
{
    const CapGrid *grid = &cap->grid;
    double least = INFINITY, speed = 0;
    for (int node = 0; node < node_count(grid); node++) {
        const int column = node % grid->size[0], row = node / grid->size[0];
        const double squared = pow(column - place[0], 2) + pow(row - place[1], 2);
        if (grid->kinds[node] == CAP_NODE_FLUID && squared < least) {
            least = squared;
            speed = grid->speeds[node];
        }
    }
    return speed;
}

double cap_profile_at(const Cap *cap, const double point[3])
{
    const CapGrid *grid = &cap->grid;
    double place[2], speed = 0;
    for (int side = 0; side < 2; side++) {
        place[side] = vector_height(point, grid->corner, grid->axes[side]) /
                      vector_dot(grid->axes[side], grid->axes[side]);
        place[side] = CLAMP(place[side], 0, grid->size[side] - 1.001);
    }
    for (int corner = 0; corner < 4; corner++) {
        const int column = (int)place[0] + corner % 2, row = (int)place[1] + corner / 2;
        if (grid->kinds[row * grid->size[0] + column] == CAP_NODE_MIRROR)
            return nearest_speed(cap, place);
        speed += (1 - fabs(place[0] - column)) * (1 - fabs(place[1] - row)) *
                 grid->speeds[row * grid->size[0] + column];
    }
    return speed;
}

double cap_profile_mean(const Cap *cap, double exponent)
{
    double sum = 0, count = 0;
    for (int node = 0; node < node_count(&cap->grid); node++)
        if (cap->grid.kinds[node] == CAP_NODE_FLUID) {
            sum += pow(cap->grid.speeds[node], exponent);
            count++;
        }
    return sum / count;
}
