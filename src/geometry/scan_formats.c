#include "scan_formats.h"

#include <math.h>
#include <string.h>

#include "lbm3d/base/vector.h"

#define META(key) "^[ \\t]*(?:" key ")[ \\t]*=[ \\t]*(.*?)[ \\t\\r]*$"
#define NRRD(key) "^(?:" key "): [ \\t]*(.*?)[ \\t\\r]*$"

#define SAVE_PLAINLY "save it as one binary file"

/* The names of each type in MetaImage, in NRRD and in NumPy. */
static const struct {
    const char *pattern;
    int bits;
    VoxelKind kind;
} TYPES[] = {
    {"MET_UCHAR|uchar|unsigned char|uint8(_t)?|[ub]1", 8, VOXEL_UNSIGNED},
    {"MET_CHAR|signed char|int8(_t)?|i1", 8, VOXEL_SIGNED},
    {"MET_USHORT|ushort|unsigned short( int)?|uint16(_t)?|u2", 16, VOXEL_UNSIGNED},
    {"MET_SHORT|(signed )?short( int)?|int16(_t)?|i2", 16, VOXEL_SIGNED},
    {"MET_U(INT|LONG)|uint|unsigned int|uint32(_t)?|u4", 32, VOXEL_UNSIGNED},
    {"MET_(INT|LONG)|(signed )?int|int32(_t)?|i4", 32, VOXEL_SIGNED},
    {"MET_ULONG_LONG|ulonglong|unsigned long long( int)?|uint64(_t)?|u8", 64, VOXEL_UNSIGNED},
    {"MET_LONG_LONG|longlong|(signed )?long long( int)?|int64(_t)?|i8", 64, VOXEL_SIGNED},
    {"MET_FLOAT|float|f4", 32, VOXEL_REAL},
    {"MET_DOUBLE|double|f8", 64, VOXEL_REAL},
};

static bool is_one_of(const char *text, const char *choices)
{
    g_autofree char *pattern = g_strdup_printf("^(?:%s)$", choices);
    return text && g_regex_match_simple(pattern, text,
                                        G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_NEWLINE_LF, 0);
}

static bool states(const ScanHeader *header, const char *field, const char *choices)
{
    g_autofree char *value = scan_header_find(header, field);
    return is_one_of(value, choices);
}

static Error *take_type(const ScanHeader *header, const char *field, Stack *stack)
{
    g_autofree char *type = scan_header_find(header, field);
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (is_one_of(type, TYPES[i].pattern)) {
            stack->bits = TYPES[i].bits;
            stack->kind = TYPES[i].kind;
            return NULL;
        }
    return scan_header_refuse(header, "type of voxel", type,
                              "save it as whole numbers, or as real ones of 32 or 64 bits");
}

static Error *take_cells(const ScanHeader *header, const char *field, bool from_z, Stack *stack)
{
    g_autofree char *text = scan_header_find(header, field);
    return scan_header_take_cells(header, text, from_z, stack);
}

static int find_numbers(const ScanHeader *header, const char *field, double *numbers, int most)
{
    g_autofree char *text = scan_header_find(header, field);
    return scan_header_numbers(text, numbers, most);
}

/* Refuses a field that is there and has none of the values in `choices`. */
static Error *demand(const ScanHeader *header, const char *field, const char *name,
                     const char *choices, const char *remedy)
{
    g_autofree char *value = scan_header_find(header, field);
    return value && !is_one_of(value, choices) ? scan_header_refuse(header, name, value, remedy)
                                               : NULL;
}

/* Refuses a header whose number of axes is not that of its sizes. */
static Error *check_axes(const ScanHeader *header, const char *axes_field, const char *sizes_field)
{
    g_autofree char *count = g_strdup_printf("%d", find_numbers(header, sizes_field, NULL, 0));
    g_autofree char *remedy = g_strdup_printf("its size has %s, so correct one of the two", count);
    return demand(header, axes_field, "number of axes", count, remedy);
}

/* Cuts the text after the header, which a pattern's group spans. False if the pattern has no match.
 */
static bool end_header(ScanHeader *header, const char *pattern)
{
    g_autofree char *whole = scan_header_find(header, pattern);
    header->length = whole ? strlen(whole) : strlen(header->text);
    header->text[header->length] = '\0';
    return whole;
}

#define NO_COMMAS "[^,]*", "write decimal points, and spaces between the numbers"
#define ONE_FILE "(?!LIST( +\\d.*)?$)(?!.*%\\d*d.* \\d+$).+"

Error *metaimage_parse(ScanHeader *header, Stack *stack)
{
    if (!end_header(header, "\\A((?s:.*?)^[ \\t]*ElementDataFile\\b.*\\n?)"))
        return scan_header_refuse(header, "ElementDataFile", NULL, NULL);
    TRY(demand(header, META("ElementDataFile"), "ElementDataFile", ONE_FILE, SAVE_PLAINLY));
    TRY(demand(header, META("BinaryData"), "BinaryData", "true|1", SAVE_PLAINLY));
    TRY(demand(header, META("ElementNumberOfChannels"), "ElementNumberOfChannels", "1",
               "save one channel"));
    TRY(take_type(header, META("ElementType"), stack));
    TRY(take_cells(header, META("DimSize"), false, stack));
    TRY(check_axes(header, META("NDims"), META("DimSize")));
    TRY(demand(header, META("Element(?:Spacing|Size)"), "voxel size", NO_COMMAS));
    stack->big_endian = states(header, META("(?:Element|BinaryData)ByteOrderMSB"), "true|1");
    if (!find_numbers(header, META("ElementSpacing"), stack->voxel_size, 3))
        find_numbers(header, META("ElementSize"), stack->voxel_size, 3);
    header->compressed = states(header, META("CompressedData"), "true|1");
    find_numbers(header, META("HeaderSize"), &header->skip, 1);
    if (!states(header, META("ElementDataFile"), "local"))
        header->data_file = scan_header_find(header, META("ElementDataFile"));
    return NULL;
}

/* Each axis may have a vector, of two or three numbers. */
static Error *take_nrrd_directions(const ScanHeader *header, Stack *stack)
{
    g_autofree char *text = scan_header_find(header, NRRD("space directions"));
    double numbers[9], axes[3][3] = {{0}};
    const int count = scan_header_numbers(text, numbers, 9), each = count == 4 ? 2 : 3;
    if (count == 0 || count > 9)
        return NULL;
    for (int i = 0; i < count; i++)
        axes[i / each][i % each] = numbers[i];
    for (int axis = 0; axis < 3; axis++) {
        const double *next = axes[(axis + 1) % 3];
        stack->voxel_size[axis] = vector_length(axes[axis]);
        if (fabs(vector_dot(axes[axis], next)) >
            0.01 * vector_length(axes[axis]) * vector_length(next))
            return scan_header_refuse(header, "space directions", text,
                                      "they are not at right angles, so resample it to cubes");
    }
    return NULL;
}

/* Converts each axis's size to the unit of the first. */
static void take_nrrd_units(const ScanHeader *header, Stack *stack)
{
    g_autofree char *text = scan_header_find(header, NRRD("(?:space )?units"));
    g_auto(GStrv) names = g_strsplit_set(text ? text : "", "\" \t", -1);
    int axis = 0;
    for (char **name = names; *name && axis < 3; name++) {
        if (!**name)
            continue;
        stack->unit = axis ? stack->unit : stack_unit(*name);
        if (!isnan(stack->unit))
            stack->voxel_size[axis] *= stack_unit(*name) / stack->unit;
        axis++;
    }
}

Error *nrrd_parse(ScanHeader *header, Stack *stack)
{
    if (!states(header, "\\A(?:\\xEF\\xBB\\xBF)?(NRRD)000", "NRRD"))
        return scan_header_refuse(header, "version of NRRD", NULL, NULL);
    end_header(header, "\\A((?s:.*?)\\n\\r?\\n)");
    TRY(demand(header, NRRD("data ?file"), "data file", ONE_FILE, SAVE_PLAINLY));
    TRY(demand(header, NRRD("encoding"), "encoding", "raw|gz|gzip", "save it as raw or gzip"));
    TRY(demand(header, NRRD("line ?skip"), "line skip", "0", "give a byte skip instead"));
    TRY(take_type(header, NRRD("type"), stack));
    TRY(take_cells(header, NRRD("sizes"), false, stack));
    stack->big_endian = states(header, NRRD("endian"), "big");
    TRY(check_axes(header, NRRD("dimension"), NRRD("sizes")));
    if (find_numbers(header, NRRD("sizes"), NULL, 0) <= 3)
        TRY(demand(header, NRRD("kinds"), "kinds of axes", "((domain|space|none|[?]+) *)+",
                   "save one channel"));
    TRY(demand(header, NRRD("spacings"), "voxel size", NO_COMMAS));
    find_numbers(header, NRRD("spacings"), stack->voxel_size, 3);
    TRY(take_nrrd_directions(header, stack));
    take_nrrd_units(header, stack);
    header->compressed = states(header, NRRD("encoding"), "gz|gzip");
    if (header->compressed)
        TRY(demand(header, NRRD("byte ?skip"), "byte skip", "0", "save it without"));
    find_numbers(header, NRRD("byte ?skip"), &header->skip, 1);
    header->data_file = scan_header_find(header, NRRD("data ?file"));
    return NULL;
}

/* The array is indexed [z, y, x], whatever its order in the file. Version 1 gives the length of its
 * dictionary in two bytes, and later versions in four. */
Error *numpy_parse(ScanHeader *header, GBytes *content, Stack *stack)
{
    enum { LENGTH_AT = 8 };
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(content, &size);
    if (size < LENGTH_AT + 4 || memcmp(bytes, "\x93NUMPY", 6) != 0)
        return scan_header_refuse(header, "version of NumPy's format", NULL, NULL);
    const size_t start = LENGTH_AT + (bytes[6] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t at = start; at-- > LENGTH_AT;)
        length = length << 8 | bytes[at];
    header->length = MIN(start + length, size);
    g_free(header->text);
    header->text = g_strndup((const char *)bytes + start, MIN(header->length - start, 4096));
    TRY(take_type(header, "'descr': *'?[<>|=]?([^',]*)", stack));
    stack->big_endian = states(header, "'descr': *'(.)", ">");
    stack->z_fastest = states(header, "'fortran_order': *(\\w+)", "true");
    return take_cells(header, "'shape': *(\\(.*?\\))", true, stack);
}
