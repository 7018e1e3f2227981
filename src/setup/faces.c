#include "lbm3d/setup/faces.h"
#include "lbm3d/base/vector.h"

const char *face_name(int face)
{
    static const char *const names[FACES] = {"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};
    return names[face];
}

Error *face_error(int face, const char *member, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *key = g_strjoin(".", "boundaries", face_name(face), member, NULL);
    return error_in_setting(key, "%s", message);
}

static Error *read_wall(int index, Face *face)
{
    for (int axis = 0; axis < 3; axis++) {
        g_autoptr(Formula) formula = formula_new(face->options->velocity[axis]);
        face->wall_velocity[axis] = formula_at(formula, (double[3]){0});
        if (formula_axes(formula) || !isfinite(face->wall_velocity[axis]))
            return face_error(
                index, "velocity",
                "a wall slides as a whole; give three numbers, or use type = \"velocity\"");
    }
    if (face->wall_velocity[index / 2] != 0)
        return face_error(index, "velocity",
                          "a wall can only slide in its own plane; make the %c component 0, or use "
                          "type = \"velocity\"",
                          AXIS_NAMES[index / 2]);
    return NULL;
}

static Error *open_waveform(int index, const Domain *domain, Face *face)
{
    const bool is_pressure = face->options->type == FACE_PRESSURE;
    Waveform **waveform = is_pressure ? &face->pressure : &face->factor;
    g_autofree char *key =
        g_strjoin(".", "boundaries", face_name(index), is_pressure ? "pressure" : "factor", NULL);
    TRY(waveform_open(is_pressure ? &face->options->pressure : &face->options->factor, key,
                      waveform));
    for (int axis = 0; axis < 3; axis++)
        (*waveform)->position[axis] = domain->origin[axis] + (axis == index / 2 ? index % 2 : 0.5) *
                                                                 domain_side(domain, axis);
    return NULL;
}

Error *faces_read(const FaceOptions options[FACES], const Domain *domain, Face faces[FACES])
{
    for (int face = 0; face < FACES; face++) {
        const FaceOptions *own = &options[face];
        const double side = domain_side(domain, face / 2);
        faces[face] = (Face){.options = own};
        if (own->type != FACE_PERIODIC && options[face ^ 1].type == FACE_PERIODIC)
            return face_error(face, NULL,
                              "the opposite face is periodic, which takes both; add "
                              "%s = { type = \"wall\"; }; or make this face periodic too",
                              face_name(face ^ 1));
        if (own->sponge > side || (own->sponge > 0 && own->sponge < domain->spacing))
            return face_error(
                face, "sponge",
                "is a thickness, and must lie between one cell, %g, and the box's side, %g",
                domain->spacing, side);
        if (own->type == FACE_WALL)
            TRY(read_wall(face, &faces[face]));
        if (face_is_open(own))
            TRY(open_waveform(face, domain, &faces[face]));
    }
    return NULL;
}

void faces_clear(Face faces[FACES])
{
    for (int face = 0; face < FACES; face++) {
        g_clear_pointer(&faces[face].factor, waveform_free);
        g_clear_pointer(&faces[face].pressure, waveform_free);
        g_clear_pointer(&faces[face].values, g_free);
        g_clear_pointer(&faces[face].rms, g_free);
    }
}

unsigned faces_of_type(const FaceOptions faces[FACES], FaceType type)
{
    unsigned mask = 0;
    for (int face = 0; face < FACES; face++)
        mask |= faces[face].type == type ? 1U << face : 0;
    return mask;
}

unsigned faces_uniform(const FaceOptions faces[FACES])
{
    unsigned uniform = faces_of_type(faces, FACE_VELOCITY);
    for (int face = 0; face < FACES; face++)
        for (int axis = 0; axis < 3 && uniform & 1U << face; axis++) {
            g_autoptr(Formula) formula = formula_new(faces[face].velocity[axis]);
            const bool hits_mirror = faces_of_type(faces, FACE_SLIP) & 3U << 2 * axis &&
                                     axis != face / 2 && formula_at(formula, (double[3]){0}) != 0;
            uniform &= formula_axes(formula) || hits_mirror || faces[face].turbulence.given
                           ? ~(1U << face)
                           : ~0U;
        }
    return uniform;
}

double faces_fastest_wall(const Face faces[FACES])
{
    double fastest = 0;
    for (int face = 0; face < FACES; face++)
        fastest = fmax(fastest, vector_length(faces[face].wall_velocity));
    return fastest;
}
