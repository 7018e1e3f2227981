#include "words.h"

#include <errno.h>
#include <string.h>

static bool is_name(const char *word)
{
    return g_ascii_isalpha(*word) &&
           !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

static bool is_boolean(const char *word)
{
    return g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0;
}

static Error *refuse_odd_characters(const char *word)
{
    if (strchr(word, '\'') || strstr(word, "“") || strstr(word, "”") || strstr(word, "‘"))
        return error_new(STATUS_INPUT, "a string takes straight double quotes, as in \"wall\"");
    if (!g_str_is_ascii(word))
        return error_new(STATUS_INPUT,
                         "%.60s has a character that is not plain ASCII; type it again", word);
    return NULL;
}

Error *word_check_name(const char *word)
{
    TRY(refuse_odd_characters(word));
    if (is_name(word))
        return NULL;
    if (g_ascii_isdigit(*word))
        return error_new(STATUS_INPUT,
                         "the number %.60s stands where a name should; a number has no commas or "
                         "spaces in it, as in 1000.5, and a vector has brackets, as in [1, 2, 3]",
                         word);
    const char *dot = strchr(word, '.');
    if (dot && g_ascii_isalpha(*word))
        return error_new(STATUS_INPUT,
                         "a name has no dots in a file; write %.*s = { %.60s = ...; };",
                         (int)(dot - word), word, dot + 1);
    return error_new(STATUS_INPUT,
                     "unexpected %.60s; a setting reads name = value; and a comment starts with #",
                     word);
}

static Error *rewrite_number(const char *word, GString *text)
{
    const char *digits = word + (*word == '-' || *word == '+');
    if (digits[0] == '0' && g_ascii_isdigit(digits[1]))
        return error_new(STATUS_INPUT, "%.60s could be read as octal; drop the leading zero", word);
    char *end = NULL;
    const double number = g_ascii_strtod(word, &end);
    if (errno == ERANGE)
        return error_new(STATUS_INPUT,
                         "%.60s is beyond the range of finite numbers; check the exponent", word);
    if (end == word || !(g_str_equal(end, "") || g_str_equal(end, "L") || g_str_equal(end, "LL")))
        return error_new(STATUS_INPUT,
                         "%.60s is not a number; write one like 0.25 or 1e-3, with no unit or "
                         "arithmetic, and put a formula in double quotes",
                         word);
    g_string_append_printf(text, "%.17e", number);
    return NULL;
}

Error *word_rewrite_value(const char *word, bool bare_strings, GString *text)
{
    TRY(refuse_odd_characters(word));
    const char *unsigned_word = word + (*word == '-' || *word == '+');
    if (g_ascii_isdigit(*unsigned_word) || *unsigned_word == '.')
        return rewrite_number(word, text);
    if (g_ascii_strcasecmp(unsigned_word, "nan") == 0 ||
        g_ascii_strcasecmp(unsigned_word, "inf") == 0)
        return error_new(STATUS_INPUT, "%s is not allowed; give a finite number", word);
    if (is_boolean(word))
        g_string_append(text, word);
    else if (bare_strings && !strchr(word, '\\'))
        g_string_append_printf(text, "\"%s\"", word);
    else
        return error_new(STATUS_INPUT,
                         "%.60s is not a value; write a number, true, false, or a string in "
                         "double quotes, as in \"%.60s\"",
                         word, word);
    return NULL;
}
