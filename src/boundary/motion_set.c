#include "lbm3d/boundary/motion_set.h"
#include "lbm3d/base/vector.h"

static bool any_spins_in_place(const MotionSpec *specs, int count)
{
    bool any = false;
    for (int i = 0; i < count; i++)
        any |= vector_length(specs[i].axis) > 0;
    return any;
}

double motion_set_bytes(const LatticeOptions *options, const MotionSpec *specs, int count)
{
    double bytes = (double)count * (MOTION_MAX_STEPS * sizeof(Pose) + sizeof(SweptBody));
    for (int i = 0; i < count; i++)
        bytes += (double)(specs[i].index_bytes + specs[i].node_bytes + specs[i].thin_bytes);
    return bytes + (options->voxels && any_spins_in_place(specs, count)
                        ? (double)options->voxels->cuts->len * sizeof(LinkPoses)
                        : 0);
}

/* The c.u of a link, at a radian a step. It is rounded so that any order sums it exactly. */
static double unit_wall_speed(const Layout *layout, const MotionSpec *spec, const CutCell *cut,
                              int link)
{
    const Cell cell = layout_user_cell(layout, cut->cell);
    double arm[3], velocity[3], speed = 0;
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = cell.at[axis] - spec->centre[axis];
    vector_cross(spec->axis, arm, velocity);
    for (int axis = 0; axis < 3; axis++)
        speed += link_velocity(link, layout->orientation.storage_axis[axis]) * velocity[axis];
    return rint(speed * 0x1p16) * 0x1p-16;
}

/* A whole wall that spins carries as much mass into its cells as out of them. Where other walls
 * hide a part, the cells' steps leave an imbalance, which would fill or drain a closed box. Each
 * link gives up its share of that. A block of a refined grid sees only a part of a wall, and keeps
 * it. */
static void find_imbalances(const Layout *layout, const GArray *cuts, const LinkPoses *links,
                            const MotionSpec *specs, MotionSet *set)
{
    g_autofree double *carried = g_new0(double, set->count), *weights = g_new0(double, set->count);
    for (guint i = 0; i < cuts->len; i++)
        for (int link = 0; link < LINKS; link++) {
            const int pose = links[i].of[link] - 1, weight = link < XP_YP ? 2 : 1;
            if (pose < 0)
                continue;
            carried[pose] += weight * unit_wall_speed(layout, &specs[pose],
                                                      &g_array_index(cuts, CutCell, i), link);
            weights[pose] += weight;
        }
    world_sum(layout->world, carried, set->count);
    world_sum(layout->world, weights, set->count);
    const bool is_uniform =
        layout->options.nesting.level == 0 && layout->options.nesting.children == 0;
    for (int pose = 0; pose < set->count && is_uniform; pose++)
        set->imbalances[pose] = (float)(carried[pose] / fmax(weights[pose], 1));
}

static Error *list_links(const Lattice *lattice, const GArray *cuts, const MotionSpec *specs,
                         MotionSet *set)
{
    g_autofree uint8_t *pose_of_body = g_new0(uint8_t, SCENE_MAX_BODIES + 1);
    g_autofree LinkPoses *links = g_new0(LinkPoses, cuts->len + 1);
    for (int pose = 0; pose < set->count; pose++)
        pose_of_body[specs[pose].body + 1] = (uint8_t)(pose + 1);
    for (guint i = 0; i < cuts->len; i++) {
        const CutCell *cut = &g_array_index(cuts, CutCell, i);
        FOR_LINKS (link, cut_cell_walls(cut)) {
            links[i].of[link] = pose_of_body[cut->body[link]];
            links[i].any |= links[i].of[link] != 0;
        }
    }
    find_imbalances(&lattice->options.layout, cuts, links, specs, set);
    return buffer_upload(lattice->options.device, links, (cuts->len + 1) * sizeof *links,
                         &set->link_poses);
}

static Error *upload_distances(const Device *device, const void *host, size_t bytes, MotionSet *set,
                               const void **data)
{
    g_array_set_size(set->distances, set->distances->len + 1);
    Buffer *buffer = &g_array_index(set->distances, Buffer, set->distances->len - 1);
    TRY(buffer_upload(device, host, bytes, buffer));
    *data = buffer->data;
    return NULL;
}

Error *motion_set_create(const Lattice *lattice, const GArray *cuts, const MotionSpec *specs,
                         int count, MotionSet *set)
{
    const Device *device = lattice->options.device;
    *set = (MotionSet){count, g_new0(float, count), g_array_new(FALSE, FALSE, sizeof(SweptBody)),
                       .distances = g_array_new(FALSE, TRUE, sizeof(Buffer))};
    if (any_spins_in_place(specs, count))
        TRY(list_links(lattice, cuts, specs, set));
    for (const MotionSpec *spec = specs; spec < specs + count; spec++) {
        SweptBody body = spec->swept;
        const void *index = NULL, *nodes = NULL, *thin = NULL;
        if (!body.distances.index)
            continue;
        TRY(upload_distances(device, body.distances.index, spec->index_bytes, set, &index));
        TRY(upload_distances(device, body.distances.nodes, spec->node_bytes, set, &nodes));
        if (body.distances.thin)
            TRY(upload_distances(device, body.distances.thin, spec->thin_bytes, set, &thin));
        body.distances.index = index;
        body.distances.nodes = nodes;
        body.distances.thin = thin;
        g_array_append_val(set->swept, body);
    }
    TRY(buffer_upload_array(device, set->swept, &set->swept_on_device));
    return buffer_create(device, (size_t)count * MOTION_MAX_STEPS * sizeof(Pose), &set->poses);
}

void motion_set_destroy(MotionSet *set)
{
    for (guint i = 0; set->distances && i < set->distances->len; i++)
        buffer_destroy(&g_array_index(set->distances, Buffer, i));
    g_clear_pointer(&set->distances, g_array_unref);
    g_clear_pointer(&set->swept, g_array_unref);
    g_clear_pointer(&set->imbalances, g_free);
    buffer_destroy(&set->poses);
    buffer_destroy(&set->link_poses);
    buffer_destroy(&set->swept_on_device);
}

Error *motion_set_upload(const MotionSet *set, const Pose *poses, int steps)
{
    return device_copy(set->poses.device, set->poses.data, poses,
                       (size_t)steps * (size_t)set->count * sizeof *poses);
}
