#include "tiff_metadata.h"
#include "stack.h"

#include "lbm3d/grid/domain.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* tifffile labels the layers of a plain array as channels. So a stack that has only channels, and
 * more than this many, has layers. */
enum { MAX_TRUE_CHANNELS = 4 };

static const double MICROMETRE = 1e-6;

static const char *description_of(TIFF *file)
{
    char *description = NULL;
    return TIFFGetField(file, TIFFTAG_IMAGEDESCRIPTION, &description) ? description : "";
}

static bool is_imagej(TIFF *file)
{
    return g_str_has_prefix(description_of(file), "ImageJ=");
}

static bool is_ome(TIFF *file)
{
    return strstr(description_of(file), "<OME") || strstr(description_of(file), ":OME");
}

/* The value in ImageJ's line name=value or OME's attribute name="value", with the text that follows
 * it; empty if there is none. */
static const char *stated_text(TIFF *file, const char *name)
{
    const char *text = is_imagej(file) || is_ome(file) ? description_of(file) : "";
    const size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (at > text && g_ascii_isspace(at[-1]) && at[length] == '=')
            return at + length + 1 + (at[length + 1] == '"' || at[length + 1] == '\'');
    return "";
}

static int stated_count(TIFF *file, const char *name)
{
    return (int)MIN(g_ascii_strtoull(stated_text(file, name), NULL, 10), (guint64)DOMAIN_MAX_SIDE);
}

int tiff_stated_pages(TIFF *file)
{
    return is_imagej(file) ? stated_count(file, "images") : 0;
}

/* The dimensions longer than one in tifffile's shape, other than those of a page. */
static int shape_dimensions(TIFF *file, int *first_length)
{
    const char *description = description_of(file);
    const char *shape =
        g_str_has_prefix(description, "shape=") ? description : strstr(description, "\"shape\":");
    int dimensions = 0;
    for (char *at = shape ? strpbrk(shape, "[(") : NULL; at && *at && strchr("[(,", *at);) {
        const guint64 length = g_ascii_strtoull(at + 1, &at, 10);
        if (length > 1 && dimensions++ == 0)
            *first_length = (int)MIN(length, G_MAXINT);
    }
    uint32_t width = 0, height = 0;
    uint16_t samples = 0;
    TIFFGetField(file, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(file, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetFieldDefaulted(file, TIFFTAG_SAMPLESPERPIXEL, &samples);
    return dimensions - (width > 1) - (height > 1) - (samples > 1);
}

Error *tiff_check_dimensions(TIFF *file)
{
    const char *description = description_of(file);
    const bool ome = is_ome(file);
    int channels = stated_count(file, ome ? "SizeC" : "channels"), first_length = 0;
    const int stated = (channels > 1) + (stated_count(file, ome ? "SizeZ" : "slices") > 1) +
                       (stated_count(file, ome ? "SizeT" : "frames") > 1);
    const int shaped = shape_dimensions(file, &first_length);
    if (shaped == 1 && strstr(description, "\"CYX\""))
        channels = first_length;
    if (stated > 1 || shaped > 1 || (channels > 1 && channels <= MAX_TRUE_CHANNELS))
        return error_new(STATUS_INPUT,
                         "%s has several channels or frames; save one of them, with the axes ZYX",
                         TIFFFileName(file));
    const char *image = ome ? strstr(description, "<Pixels") : NULL;
    if (image && strstr(image + 1, "<Pixels") && stated > 0)
        return error_new(STATUS_INPUT, "%s holds several images; save one of them",
                         TIFFFileName(file));
    if (strstr(description, "\"truncated\": true"))
        return error_new(STATUS_INPUT,
                         "%s has many layers in one page; save it with a page for each",
                         TIFFFileName(file));
    return NULL;
}

/* The stated unit in metres; `fallback` if none is stated, or it is not known. */
static double stated_unit(TIFF *file, const char *name, double fallback)
{
    const double unit = stack_unit(stated_text(file, name));
    return unit > 0 ? unit : fallback;
}

/* The depth of a voxel in ImageJ's unit; zero if it is unknown. ImageJ leaves the depth of a
 * calibrated stack out when it is exactly 1, and never states that of a single slice. */
static double imagej_depth(TIFF *file)
{
    const char *spacing = stated_text(file, "spacing");
    if (*spacing)
        return fabs(g_ascii_strtod(spacing, NULL));
    return *stated_text(file, "unit") && tiff_stated_pages(file) > 1 ? 1 : 0;
}

double tiff_voxel_size(TIFF *file, double sides[3])
{
    static const char *const ome_names[3][2] = {{"PhysicalSizeX", "PhysicalSizeXUnit"},
                                                {"PhysicalSizeY", "PhysicalSizeYUnit"},
                                                {"PhysicalSizeZ", "PhysicalSizeZUnit"}};
    float across = 1, down = 1; /* pixels for each unit */
    TIFFGetField(file, TIFFTAG_XRESOLUTION, &across);
    TIFFGetField(file, TIFFTAG_YRESOLUTION, &down);
    const double unit = stated_unit(file, "unit", MICROMETRE);
    sides[0] = 1 / (double)across;
    sides[1] = 1 / (double)down * stated_unit(file, "yunit", unit) / unit;
    sides[2] = imagej_depth(file) * stated_unit(file, "zunit", unit) / unit;
    for (int axis = 0; axis < 3; axis++) {
        if (is_ome(file))
            sides[axis] = g_ascii_strtod(stated_text(file, ome_names[axis][0]), NULL) *
                          (stated_unit(file, ome_names[axis][1], MICROMETRE) / MICROMETRE);
        if (!(sides[axis] > 0 && isfinite(sides[axis])))
            sides[axis] = NAN;
    }
    if (!is_ome(file))
        return stated_unit(file, "unit", NAN);
    const char *named = stated_text(file, ome_names[0][1]);
    return *named && isnan(stack_unit(named)) ? NAN : MICROMETRE;
}
