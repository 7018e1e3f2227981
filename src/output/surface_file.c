#include "lbm3d/output/surface_file.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/diagnostics/scalar_flows.h"
#include "lbm3d/io/grid_file.h"
#include "lbm3d/io/grid_reader.h"

typedef enum {
    SURFACE_POINTS,
    SURFACE_TRIANGLES,
    SURFACE_AREA,
    SURFACE_PRESSURE,
    SURFACE_SHEAR,
    SURFACE_Y_PLUS,
    SURFACE_CP,
    /* These need heat. */
    SURFACE_TEMPERATURE,
    SURFACE_HEAT_FLUX,
    /* These need averages. */
    SURFACE_MEAN_PRESSURE,
    SURFACE_MEAN_SHEAR,
    SURFACE_OSI,
    SURFACE_MEAN_CP,
    SURFACE_ARRAYS
} SurfaceArray;

static ArraySpec array_of(SurfaceArray kind, Precision precision, guint rows)
{
    static const struct {
        const char *name;
        int components;
    } all[SURFACE_ARRAYS] = {{"points", 3},
                             {"triangles", 3},
                             {"area", 1},
                             {"pressure", 1},
                             {"wall_shear", 3},
                             {"y_plus", 1},
                             {"cp", 1},
                             {"temperature", 1},
                             {"heat_flux", 1},
                             {"mean_pressure", 1},
                             {"mean_wall_shear", 3},
                             {"osi", 1},
                             {"mean_cp", 1}};
    precision = kind == SURFACE_POINTS      ? PRECISION_FP64
                : kind == SURFACE_TRIANGLES ? PRECISION_FP32
                                            : precision;
    return (ArraySpec){all[kind].name,   all[kind].components,
                       precision,        .cells = {(int)rows, 1, 1},
                       .is_table = true, .is_integer = kind == SURFACE_TRIANGLES};
}

/* A triangle that no link along an axis comes near exchanges no heat. */
static double wall_heat(SurfaceArray kind, const SurfaceMap *map, const SurfaceState *state,
                        guint row)
{
    double heat[WALL_HEAT_COMPONENTS];
    surface_map_apply(map, state->heat, WALL_HEAT_COMPONENTS, row, heat);
    if (heat[WALL_HEAT_AREA] == 0)
        return kind == SURFACE_HEAT_FLUX ? 0 : state->plan->options->heat.reference;
    return heat[kind == SURFACE_HEAT_FLUX ? WALL_HEAT_FLUX : WALL_HEAT_TEMPERATURE] /
           heat[WALL_HEAT_AREA];
}

/* Gives one row of an array of real numbers. */
static void find_row(SurfaceArray kind, const SurfaceMap *map, const SurfaceState *state, guint row,
                     double values[3])
{
    const Plan *plan = state->plan;
    const double spacing = plan->domain.spacing;
    if (kind == SURFACE_POINTS) {
        for (int axis = 0; axis < 3; axis++)
            values[axis] =
                plan->domain.origin[axis] +
                (g_array_index(map->mesh.points, double, 3 * (size_t)row + (size_t)axis) + 0.5) *
                    spacing;
        return;
    }
    if (kind == SURFACE_AREA) {
        values[0] =
            spacing * spacing * surface_triangle(&map->mesh, row, (double[3]){0}, (double[3]){0});
        return;
    }
    if (kind == SURFACE_TEMPERATURE || kind == SURFACE_HEAT_FLUX) {
        values[0] = wall_heat(kind, map, state, row);
        return;
    }
    double traction[TRACTION_COMPONENTS];
    surface_map_apply(map, kind >= SURFACE_MEAN_PRESSURE ? state->means : state->present,
                      TRACTION_COMPONENTS, row, traction);
    const double *shear = traction + TRACTION_SHEAR, size = traction[TRACTION_SHEAR_SIZE];
    for (int axis = 0; axis < 3; axis++)
        values[axis] = shear[axis];
    if (kind == SURFACE_PRESSURE || kind == SURFACE_MEAN_PRESSURE)
        values[0] = traction[TRACTION_PRESSURE];
    if (kind == SURFACE_CP || kind == SURFACE_MEAN_CP)
        values[0] = 2 * (traction[TRACTION_PRESSURE] - plan->units.fixed_pressure) /
                    (plan->options->fluid.density * pow(plan->options->reference.velocity, 2));
    if (kind == SURFACE_Y_PLUS)
        values[0] = traction[TRACTION_Y_PLUS];
    if (kind == SURFACE_OSI)
        values[0] = size > 0 ? CLAMP((1 - vector_length(shear) / size) / 2, 0, 0.5) : 0;
}

static Error *write_array(GridFile *file, SurfaceArray kind, const ArraySpec *array,
                          const SurfaceMap *map, const SurfaceState *state)
{
    const Box rows = box_whole(array->cells);
    if (kind == SURFACE_TRIANGLES)
        return grid_file_write(file, array, &rows, map->mesh.triangles->data);
    g_autofree double *values =
        g_new(double, (size_t)rows.cells[0] * (size_t)array->components + 2);
    for (int row = 0; row < rows.cells[0]; row++)
        find_row(kind, map, state, (guint)row, values + (ptrdiff_t)row * array->components);
    ArraySpec in_memory = *array;
    in_memory.precision = PRECISION_FP64;
    return grid_file_write(file, &in_memory, &rows, values);
}

Error *surface_file_write(const char *path, const SurfaceMap *map, const SurfaceState *state,
                          XdmfSurface *contents)
{
    const Plan *plan = state->plan;
    SurfaceArray kinds[SURFACE_ARRAYS];
    int count = 0;
    for (SurfaceArray kind = 0; kind < SURFACE_ARRAYS; kind++) {
        if ((kind >= SURFACE_MEAN_PRESSURE && !state->means) ||
            ((kind == SURFACE_TEMPERATURE || kind == SURFACE_HEAT_FLUX) && !state->heat) ||
            ((kind == SURFACE_CP || kind == SURFACE_MEAN_CP) &&
             plan->options->reference.velocity == 0))
            continue;
        kinds[count] = kind;
        contents->arrays[count++] =
            array_of(kind, precision_unpacked(plan->lattice.precision),
                     (kind == SURFACE_POINTS ? map->mesh.points : map->mesh.triangles)->len);
    }
    contents->array_count = count;
    const Attribute attributes[] = {
        {"step", ATTRIBUTE_INTEGER, &(int64_t){state->step}, 1},
        {"time", ATTRIBUTE_NUMBER, &(double){plan_time(plan, state->step)}, 1}};
    const World alone = world_alone(plan_world(plan));
    g_auto(GridFile) file = {0};
    TRY(grid_file_create(
        &alone, path,
        &(GridContents){NULL, contents->arrays, count, attributes, G_N_ELEMENTS(attributes)},
        &file));
    for (int i = 0; i < count; i++)
        TRY(write_array(&file, kinds[i], &contents->arrays[i], map, state));
    TRY(grid_file_close(&file, false));
    grid_file_keep(&file);
    return NULL;
}

Error *surface_file_describe(const char *path, double *time, XdmfSurface *contents)
{
    g_auto(GridReader) reader = {0};
    TRY(grid_reader_open(path, &reader));
    contents->array_count = 0;
    for (SurfaceArray kind = 0; kind < SURFACE_ARRAYS; kind++) {
        ArraySpec *array = &contents->arrays[contents->array_count];
        *array = array_of(kind, PRECISION_FP32, 0);
        if (kind > SURFACE_TRIANGLES && !grid_reader_has(&reader, array->name))
            continue;
        TRY(grid_reader_describe(&reader, array, array->cells));
        contents->array_count++;
    }
    return grid_reader_attribute(&reader, &(Attribute){"time", ATTRIBUTE_NUMBER, time, 1});
}
