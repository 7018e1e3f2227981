#include "stack.h"

#include <math.h>
#include <string.h>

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
    if (number >= 0 && number <= UINT16_MAX && number == floor(number))
        return (VoxelCode)number;
    return number < stack->threshold ? CODE_BELOW_THRESHOLD : CODE_OTHER;
}

double stack_unit(const char *text)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"nm", 1e-9}, {"um", 1e-6},       {"micron", 1e-6}, {"microns", 1e-6},
                 {"µm", 1e-6}, {"\\u00B5m", 1e-6}, {"mm", 1e-3},     {"cm", 1e-2},
                 {"m", 1},     {"Å", 1e-10}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_has_prefix(text, units[i].name) && !g_ascii_isalpha(text[strlen(units[i].name)]))
            return units[i].metres;
    return 0;
}
