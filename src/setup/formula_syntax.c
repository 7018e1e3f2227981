#include "formula_syntax.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define FUNCTIONS                                                                                  \
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp log sqrt abs min max floor mod"

enum { MAX_NESTING = 64, MAX_NUMBER_LENGTH = 400 };

typedef struct {
    const char *at, *variables;
    unsigned axes;
    int depth;
    bool compared[MAX_NESTING + 1]; /* at each depth: the operand so far holds a comparison */
} Screen;

static Error *screen_name(Screen *screen)
{
    const char *start = screen->at;
    while (g_ascii_isalnum(*screen->at) || *screen->at == '_')
        screen->at++;
    g_autofree char *name = g_strndup(start, (size_t)(screen->at - start));
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    const bool variable = strlen(name) == 1 && strchr(screen->variables, *name);
    if (!variable && !strstr(" pi " FUNCTIONS " ", spaced))
        return error_new(STATUS_INPUT, "unknown name %s; use %s pi and " FUNCTIONS, name,
                         screen->variables);
    if (variable)
        screen->axes |= 1U << (*name == 't' ? 3 : *name - 'x');
    return NULL;
}

static Error *screen_comparison(Screen *screen)
{
    const bool two_signs = screen->at[1] == '=';
    if (!two_signs && *screen->at == '=')
        return error_new(STATUS_INPUT, "a formula cannot assign; write == to compare");
    if (!two_signs && *screen->at == '!')
        return error_new(STATUS_INPUT, "! stands only in !=; reverse the comparison instead");
    if (screen->compared[screen->depth])
        return error_new(STATUS_INPUT, "comparisons do not chain; write a < x && x < b");
    screen->compared[screen->depth] = true;
    screen->at += two_signs ? 2 : 1;
    return NULL;
}

static Error *screen_sign(Screen *screen)
{
    const char sign = *screen->at++;
    if (sign == '*' && *screen->at == '*')
        return error_new(STATUS_INPUT, "write ^ for a power");
    if (sign == ',' && screen->depth == 0)
        return error_new(STATUS_INPUT, "a comma only separates arguments; write 0.5 for a half");
    const bool is_doubled = strchr("&|", sign) && *screen->at == sign;
    screen->at += is_doubled;
    if (!is_doubled && !strchr("+-*/^(),?:", sign))
        return error_new(STATUS_INPUT,
                         "the only operators are + - * / ^ < <= > >= == != && || ? :");
    screen->depth += (sign == '(') - (sign == ')');
    if (screen->depth < 0)
        return error_new(STATUS_INPUT, "a ) has no ( before it");
    if (screen->depth > MAX_NESTING)
        return error_new(STATUS_INPUT, "brackets nest more than %d deep", MAX_NESTING);
    if (strchr("(,?:&|", sign))
        screen->compared[screen->depth] = false;
    return NULL;
}

static Error *screen_token(Screen *screen)
{
    if (g_ascii_isalpha(*screen->at) || *screen->at == '_')
        return screen_name(screen);
    if (strchr("<>=!", *screen->at))
        return screen_comparison(screen);
    char *end = NULL;
    const bool is_number = g_ascii_isdigit(*screen->at) || *screen->at == '.';
    const double value = is_number ? g_ascii_strtod(screen->at, &end) : 0;
    if (!end || end == screen->at)
        return screen_sign(screen);
    if (!isfinite(value) || end - screen->at > MAX_NUMBER_LENGTH)
        return error_new(STATUS_INPUT, "a number is too large, or has over %d characters",
                         MAX_NUMBER_LENGTH);
    screen->at = end;
    return NULL;
}

Error *formula_screen(const char *text, const char *variables, GString *clean, unsigned *axes)
{
    Screen screen = {.at = text, .variables = variables};
    while (*screen.at) {
        const size_t spaces = strspn(screen.at, " \t");
        const char *start = screen.at;
        screen.at += spaces;
        if (!*screen.at)
            break;
        if (*screen.at == '(')
            start += spaces; /* muparser does not know "sin (x)" */
        TRY(screen_token(&screen));
        g_string_append_len(clean, start, screen.at - start);
        const char *ending = clean->str + clean->len - MIN(clean->len, 2);
        /* muparser rounds the operands of && and || down if both are constants. */
        if (g_str_equal(ending, "&&") || g_str_equal(ending, "||"))
            g_string_append(clean, screen.at[-1] == '&' ? " (x==x) && " : " (x!=x) || ");
    }
    *axes = screen.axes;
    return NULL;
}
