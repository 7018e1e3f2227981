#include "stack.h"

#include <math.h>

static double wide_number(const Stack *stack, uint64_t bits)
{
    if (stack->kind == VOXEL_UNSIGNED)
        return (double)bits;
    if (stack->kind == VOXEL_SIGNED)
        return stack->bits == 32 ? (double)(int32_t)bits : (double)(int64_t)bits;
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return stack->bits == 32 ? single.value : wide.value;
}

VoxelCode stack_code(const Stack *stack, const uint8_t *bytes, bool big_endian)
{
    const int count = stack->bits / 8;
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits = bits << 8 | bytes[big_endian ? i : count - 1 - i];
    if (count <= 2)
        return (VoxelCode)bits;
    const double number = wide_number(stack, bits);
    if (stack->range) {
        stack->range[0] = fmin(stack->range[0], number);
        stack->range[1] = fmax(stack->range[1], number);
    }
    if (number >= 0 && number <= UINT16_MAX && number == floor(number))
        return (VoxelCode)number;
    return number < stack->threshold ? CODE_BELOW_THRESHOLD : CODE_OTHER;
}

#define METRES "met(er|re)s?"

double stack_unit(const char *text)
{
    static const struct {
        const char *pattern;
        double metres;
    } units[] = {{"Å|Å|angstroms?", 1e-10},
                 {"nm|nano" METRES, 1e-9},
                 {"(u|µ|μ|\\xB5|\\\\u00B5)m|microns?|micro" METRES, 1e-6},
                 {"mm|milli" METRES, 1e-3},
                 {"cm|centi" METRES, 1e-2},
                 {"m|" METRES, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *whole = g_strdup_printf("^(%s)(?![a-z])", units[i].pattern);
        if (g_regex_match_simple(whole, text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return units[i].metres;
    }
    return NAN;
}
