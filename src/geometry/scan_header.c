#include "scan_header.h"

#include "lbm3d/grid/domain.h"

#include <math.h>
#include <string.h>

char *scan_header_find(const ScanHeader *header, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(
        pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header->text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

int scan_header_numbers(const char *text, double *numbers, int most)
{
    int count = 0;
    while (text && *text) {
        char *end = NULL;
        const double number = g_ascii_strtod(text, &end);
        if (end > text && count < most)
            numbers[count] = number;
        count += end > text;
        text = end > text ? end : text + 1;
    }
    return count;
}

Error *scan_header_refuse(const ScanHeader *header, const char *field, const char *value,
                          const char *remedy)
{
    if (!value)
        return error_new(STATUS_INPUT,
                         "%s states no %s: it is damaged, or not what its name says; save it again",
                         header->path, field);
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    return error_new(STATUS_INPUT, "%s has the %s '%.60s'; %s", header->path, field, valid, remedy);
}

Error *scan_header_take_cells(const ScanHeader *header, const char *text, bool from_z, Stack *stack)
{
    enum { MAX_AXES = 5 };
    double sides[MAX_AXES] = {0};
    int count = scan_header_numbers(text, sides, MAX_AXES);
    for (int i = count - 1; i >= 0 && count > 3 && count <= MAX_AXES; i--)
        if (sides[i] == 1 && (i == 0 || i == count - 1)) /* a single channel, first or last */
            memmove(sides + i, sides + i + 1, (size_t)(--count - i) * sizeof *sides);
    bool sound = count == 2 || count == 3;
    for (int axis = 0; axis < 3 && sound; axis++) {
        const double side = axis == count ? 1 : sides[from_z ? count - 1 - axis : axis];
        sound = side >= 1 && side <= DOMAIN_MAX_SIDE && side == floor(side);
        stack->cells[axis] = sound ? (int)side : 0;
    }
    return sound ? NULL
                 : scan_header_refuse(
                       header, "size", text,
                       "save one channel or layer of one image, with two or three axes");
}
