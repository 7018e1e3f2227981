#include "preview.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/flow/shadow.h"
#include "lbm3d/io/grid_file.h"
#include "lbm3d/io/heatmap.h"
#include "lbm3d/io/xdmf.h"
#include "lbm3d/lbm/fluid.h"

#include <string.h>

#define DATA_NAME "preview.h5"

enum { SOLID, WALL, MASKS };

static const ArraySpec ARRAYS[MASKS] = {
    [SOLID] = {.name = "solid", .components = 1, .is_mask = true},
    [WALL] = {.name = "wall", .components = 1, .is_mask = true}};

/* A byte for each cell of this rank's block. */
typedef struct {
    const Box *block;
    const uint8_t *bytes;
} Mask;

static Error *read_part(void *context, const Box *part, void *values)
{
    const Mask *mask = context;
    for (int64_t first = 0; first < (int64_t)box_volume(part); first += part->cells[0]) {
        int cell[3];
        box_cell(part, first, cell);
        memcpy((uint8_t *)values + first, mask->bytes + box_rank(mask->block, cell),
               (size_t)part->cells[0]);
    }
    return NULL;
}

static Error *write_arrays(GridFile *file, const Domain *domain, const Voxels *voxels)
{
    const size_t count = (size_t)box_volume(&voxels->box);
    g_autofree uint8_t *mask = g_new0(uint8_t, count);
    const SplitArray values = {box_whole(domain->cells), voxels->box, FLUID_CHUNK_CELLS, read_part,
                               &(Mask){&voxels->box, mask}};
    for (unsigned i = 0; i < voxels->cuts->len; i++)
        mask[box_rank(&voxels->box, g_array_index(voxels->cuts, CutCell, i).cell)] = 1;
    TRY(grid_file_write_split(file, &ARRAYS[WALL], &values));
    for (size_t i = 0; i < count; i++)
        mask[i] = voxels->body[i] != 0;
    return grid_file_write_split(file, &ARRAYS[SOLID], &values);
}

static Error *write_masks(const Job *job)
{
    Domain domain = job->flow.domain;
    const Attribute attributes[] = {{"origin", ATTRIBUTE_NUMBER, domain.origin, 3},
                                    {"spacing", ATTRIBUTE_NUMBER, &domain.spacing, 1}};
    const GridLayout layout = {domain.cells, ARRAYS, MASKS, attributes, G_N_ELEMENTS(attributes)};
    g_autofree char *path = g_build_filename(job->folder.path, DATA_NAME, NULL);
    g_auto(GridFile) file = {0};
    TRY(grid_file_create(&job->world, path, &layout, &file));
    TRY(write_arrays(&file, &domain, &job->flow.solids.voxels));
    TRY(grid_file_close(&file, false));
    return grid_file_publish(&file);
}

/* The root brings out thin parts beside thick ones. */
static Error *write_picture(const Job *job, int axis)
{
    const Shadow shadow = shadow_along(&job->flow, axis);
    g_autofree double *values = shadow.depth;
    for (int i = 0; i < shadow.width * shadow.height; i++)
        values[i] = sqrt(values[i]);
    g_autofree char *name = g_strdup_printf("preview_%c.png", AXIS_NAMES[axis]);
    g_autofree char *path = g_build_filename(job->folder.path, name, NULL);
    return ON_ROOT(job, heatmap_write(path, &(Heatmap){shadow.width, shadow.height, values}));
}

Error *preview_write(const Job *job, Log *log)
{
    TRY(ON_ROOT(job, folder_create(job->folder.path)));
    TRY(write_masks(job));
    for (int axis = 0; axis < 3; axis++)
        TRY(write_picture(job, axis));
    g_autofree char *path = g_build_filename(job->folder.path, "preview.xmf2", NULL);
    g_auto(XdmfIndex) index = {0};
    xdmf_add(&index, &(XdmfEntry){0, DATA_NAME, &job->flow.domain, ARRAYS, MASKS});
    TRY(ON_ROOT(job, xdmf_write(&index, path)));
    log_line(log, "  preview    %s, and preview_x.png, _y and _z beside it", path);
    return NULL;
}
