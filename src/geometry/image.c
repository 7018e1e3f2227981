#include "image.h"
#include "memory_check.h"
#include "scan_file.h"

#include "lbm3d/base/vector.h"

#include <errno.h>
#include <inttypes.h>
#include <omp.h>
#include <unistd.h>

enum { MAX_LISTED_VALUES = 12 };

/* The longest side of a voxel that counts as a cube, over its shortest. */
static const double MAX_ASPECT = 1.01;

static Error *in_member(Error *error, const char *key, const char *member)
{
    g_autofree char *setting = g_strconcat(key, ".", member, NULL);
    return error_locate(error, NULL, setting);
}

static bool has_cells(const Stack *stack, const int64_t cells[3])
{
    return cells[0] == stack->cells[0] && cells[1] == stack->cells[1] &&
           cells[2] == stack->cells[2];
}

static Error *check_cubic(const char *path, const Stack *stack)
{
    double sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = stack->voxel_size[axis] != 0 ? fabs(stack->voxel_size[axis]) : NAN;
    const double depth = stack->cells[2] > 1 ? sides[2] : NAN;
    if (!(fmax(fmax(sides[0], sides[1]), depth) >
          MAX_ASPECT * fmin(fmin(sides[0], sides[1]), depth)))
        return NULL;
    g_autofree char *third = isnan(depth) ? g_strdup("") : g_strdup_printf(" x %g", depth);
    return error_new(STATUS_INPUT,
                     "%s states voxels of %g x %g%s, but cells are cubes; resample it to cubic "
                     "voxels, or correct its header if that is wrong",
                     path, sides[0], sides[1], third);
}

/* Without `with_voxels`, a raw file is taken to have the cells that are given. */
static Error *open_stack(const BodyOptions *body, const char *key, bool with_voxels, Stack *stack)
{
    const ImageOptions *options = &body->image;
    const int64_t *cells = options->cells;
    if (access(body->file, R_OK))
        return in_member(
            error_new(STATUS_INPUT, "cannot read %s: %s", body->file, g_strerror(errno)), key,
            "file");
    if (options->bits != 8 && options->bits != 16)
        return in_member(error_new(STATUS_INPUT, "must be 8 or 16"), key, "bits");
    const bool has_header =
        scan_file_is_named(body->file) && !g_file_test(body->file, G_FILE_TEST_IS_DIR);
    if (cells[0] && !has_header && !tiff_is_named(body->file) &&
        !g_file_test(body->file, G_FILE_TEST_IS_DIR)) {
        *stack = (Stack){{(int)cells[0], (int)cells[1], (int)cells[2]},
                         (int)options->bits,
                         .raw_offset = (uint64_t)options->offset,
                         .big_endian = options->big_endian};
        return with_voxels ? in_member(raw_open(body->file, stack), key, "file") : NULL;
    }
    if (options->offset)
        return in_member(
            error_new(STATUS_INPUT, "applies only to a raw file, which needs cells too; remove it"),
            key, "offset");
    TRY(in_member(has_header ? scan_file_open(body->file, with_voxels, stack)
                             : tiff_open(body->file, stack),
                  key, "file"));
    TRY(in_member(check_cubic(body->file, stack), key, "file"));
    if (!cells[0] || has_cells(stack, cells))
        return NULL;
    return in_member(error_new(STATUS_INPUT,
                               "expects [%" PRId64 ", %" PRId64 ", %" PRId64
                               "], but %s has [%d, %d, %d]; "
                               "correct it, or leave it out",
                               cells[0], cells[1], cells[2], body->file, stack->cells[0],
                               stack->cells[1], stack->cells[2]),
                     key, "cells");
}

static Error *take_crop(const CropOptions *options, Image *image)
{
    image->crop = box_whole(image->stack.cells);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = image->stack.cells[axis], from = options->from[axis];
        const int64_t cells = options->cells[0] ? options->cells[axis] : MAX(side - from, 1);
        if (from + cells > side)
            return error_new(STATUS_INPUT,
                             "takes the voxels %" PRId64 " to %" PRId64
                             " along %c, but the image has "
                             "0 to %" PRId64,
                             from, from + cells - 1, AXIS_NAMES[axis], side - 1);
        image->crop.first[axis] = (int)from;
        image->crop.cells[axis] = (int)cells;
    }
    return NULL;
}

/* The number that a code up to UINT16_MAX stands for. */
static int value_of(const Stack *stack, int code)
{
    return stack->kind == VOXEL_SIGNED && stack->bits <= 16 && code >> (stack->bits - 1) == 1
               ? code - (1 << stack->bits)
               : code;
}

Error *image_open(const BodyOptions *options, const char *key, Image **image)
{
    const ImageOptions *given = &options->image;
    Image *opened = *image = g_new0(Image, 1);
    TRY(open_stack(options, key, true, &opened->stack));
    opened->stack.threshold = given->has_threshold ? given->threshold : -INFINITY;
    for (int code = 0; code < VOXEL_CODES; code++) {
        const bool pore = code > UINT16_MAX
                              ? code == CODE_BELOW_THRESHOLD
                              : value_of(&opened->stack, code) < opened->stack.threshold;
        opened->solid[code] = pore == options->invert;
    }
    for (int i = 0; i < given->fluid.count; i++)
        opened->solid[given->fluid.values[i]] = options->invert;
    return in_member(take_crop(&given->crop, opened), key, "crop");
}

Error *image_measure(const BodyOptions *options, const char *key, int cells[3], StatedSize *size)
{
    g_autoptr(Image) image = g_new0(Image, 1);
    TRY(open_stack(options, key, false, &image->stack));
    TRY(in_member(take_crop(&options->image.crop, image), key, "crop"));
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = image->crop.cells[axis];
    const double unit = image->stack.unit,
                 side = fabs(image->stack.voxel_size[0]) * (unit == 0 ? 1 : unit);
    char digits[G_ASCII_DTOSTR_BUF_SIZE]; /* a TIFF file holds a float's inverse */
    *size = (StatedSize){
        isnormal(side) ? g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.7g", side), NULL)
                       : 0,
        unit > 0};
    return NULL;
}

void image_free(Image *image)
{
    if (!image)
        return;
    g_clear_pointer(&image->stack.pages, g_array_unref);
    g_clear_pointer(&image->stack.raw, g_bytes_unref);
    g_free(image);
}

Error *image_read(const Image *image, const Box *box, VoxelCode *values)
{
    Box in_file = *box;
    for (int axis = 0; axis < 3; axis++)
        in_file.first[axis] += image->crop.first[axis];
    if (!image->stack.raw)
        return tiff_read(&image->stack, &in_file, values);
    raw_read(&image->stack, &in_file, values);
    return NULL;
}

static Error *find_layer_values(const Image *image, const Box *box, int z, bool *held)
{
    Box layer = *box;
    layer.first[2] += z;
    layer.cells[2] = 1;
    const size_t count = (size_t)box_volume(&layer);
    g_autofree VoxelCode *values = g_new0(VoxelCode, count);
    TRY(image_read(image, &layer, values));
    for (size_t i = 0; i < count; i++)
        held[values[i]] = true;
    return NULL;
}

Error *image_find_values(const Image *image, const Box *box, bool held[VOXEL_CODES])
{
    TRY(memory_check((double)box->cells[0] * box->cells[1] * sizeof(VoxelCode) *
                         omp_get_max_threads(),
                     "crop it", "reading the image"));
    Error *failure = NULL;
#pragma omp parallel for schedule(dynamic) reduction(|| : held[:VOXEL_CODES])
    for (int z = 0; z < box->cells[2]; z++) {
        g_autoptr(Error) own = find_layer_values(image, box, z, held);
#pragma omp critical
        failure = failure ? failure : g_steal_pointer(&own);
    }
    return failure;
}

Error *image_list_values(const Image *image, GString *text)
{
    const Box whole = box_whole(image->crop.cells);
    g_autofree bool *held = g_new0(bool, VOXEL_CODES);
    TRY(image_find_values(image, &whole, held));
    const Stack *stack = &image->stack;
    const int count = 1 << MIN(stack->bits, 16),
              lowest = value_of(stack, count / 2) < 0 ? count / 2 : 0;
    int distinct = 0, highest = 0;
    for (int i = 0; i < count; i++)
        if (held[(lowest + i) % count]) {
            highest = value_of(stack, (lowest + i) % count);
            if (distinct++ < MAX_LISTED_VALUES)
                g_string_append_printf(text, "%s%d", distinct > 1 ? ", " : "", highest);
        }
    if (distinct > MAX_LISTED_VALUES)
        g_string_append_printf(text, " and %d more up to %d", distinct - MAX_LISTED_VALUES,
                               highest);
    if (!held[CODE_BELOW_THRESHOLD] && !held[CODE_OTHER])
        return NULL;
    double range[2] = {INFINITY, -INFINITY};
    g_autofree Image *noting = g_memdup2(image, sizeof *image);
    noting->stack.range = range;
    TRY(find_layer_values(noting, &whole, whole.cells[2] / 2, held));
    g_string_append_printf(
        text, "%sfractional, negative or above 65535, with its middle layer from %g to %g",
        distinct ? ", and others that are " : "", range[0], range[1]);
    return NULL;
}
