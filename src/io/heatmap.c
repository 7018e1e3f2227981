#include "lbm3d/io/heatmap.h"
#include "lbm3d/io/files.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum { SMALLEST_PICTURE = 512, SHADES = 255, GREY = SHADES, COLOURS };

/* Interpolates the palette between nine points of viridis (Smith and van der Walt, CC0). */
static void fill_palette(png_byte palette[COLOURS][3])
{
    static const png_byte anchors[9][3] = {{68, 1, 84},    {71, 45, 123},  {59, 82, 139},
                                           {44, 114, 142}, {33, 145, 140}, {40, 174, 128},
                                           {94, 201, 98},  {173, 220, 48}, {253, 231, 37}};
    memset(palette[GREY], 200, sizeof palette[GREY]);
    for (int colour = 0; colour < SHADES; colour++) {
        const double position = 8.0 * colour / (SHADES - 1);
        const int below = MIN((int)position, 7);
        for (int channel = 0; channel < 3; channel++) {
            const double low = anchors[below][channel], high = anchors[below + 1][channel];
            palette[colour][channel] = (png_byte)lround(low + (high - low) * (position - below));
        }
    }
}

static png_byte *paint(const Heatmap *map, int zoom)
{
    const int width = map->width * zoom, height = map->height * zoom;
    double largest = 0;
    for (int i = 0; i < map->width * map->height; i++)
        largest = isinf(map->values[i]) ? largest : fmax(largest, map->values[i]);
    png_byte *pixels = g_malloc_n((size_t)width, (size_t)height), *pixel = pixels;
    for (int y = height - 1; y >= 0; y--)
        for (int x = 0; x < width; x++) {
            const double value = map->values[y / zoom * map->width + x / zoom];
            *pixel++ = (png_byte)(isinf(value)  ? GREY
                                  : largest > 0 ? lround((SHADES - 1) * value / largest)
                                                : 0);
        }
    return pixels;
}

Error *heatmap_write_partial(const char *path, const Heatmap *map)
{
    const int side = MAX(map->width, map->height), zoom = (SMALLEST_PICTURE + side - 1) / side;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)(map->width * zoom),
                       .height = (png_uint_32)(map->height * zoom),
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = COLOURS};
    png_byte palette[COLOURS][3];
    fill_palette(palette);
    g_autofree png_byte *pixels = paint(map, zoom);
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *encoded = g_malloc(bytes);
    if (!png_image_write_to_memory(&image, encoded, &bytes, 0, pixels, 0, palette))
        return error_new(STATUS_MACHINE, "cannot write %s: %s", path, image.message);
    return file_write_partial(path, encoded, bytes);
}
