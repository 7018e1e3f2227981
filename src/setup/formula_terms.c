#include "formula_terms.h"

#include <string.h>

/* The end of the bracket that opens at `at`. */
static const char *bracket_end(const char *at)
{
    int depth = 0;
    do
        depth += (*at == '(') - (*at == ')');
    while (*++at && depth > 0);
    return at;
}

/* Moves the term from `start` to `end` out of the formula, if it is of either kind. */
static bool take_term(const char *start, const char *end, FormulaTerms *terms)
{
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    const bool has_x = g_regex_match_simple("\\bx\\b", text, 0, 0);
    if (has_x == g_regex_match_simple("\\b[yzt]\\b", text, 0, 0))
        return false;
    FormulaTerm *term = &terms->all[terms->count];
    *term = (FormulaTerm){.text = g_steal_pointer(&text), .is_in_x = has_x};
    g_snprintf(term->name, sizeof term->name, "T%d", terms->count++);
    g_string_append(terms->rest, term->name);
    return true;
}

FormulaTerms formula_terms_find(const char *text)
{
    FormulaTerms terms = {.rest = g_string_new(NULL)};
    for (const char *at = text, *end = NULL; *at; at = end) {
        const char *after_name = at + strspn(at, G_CSET_a_2_z G_CSET_DIGITS);
        if (*after_name == '(' && terms.count < MAX_TERMS) {
            end = bracket_end(after_name);
            if (take_term(at, end, &terms))
                continue;
        }
        end = after_name + (*after_name != '\0');
        g_string_append_len(terms.rest, at, end - at);
    }
    return terms;
}

void formula_terms_clear(FormulaTerms *terms)
{
    g_string_free(terms->rest, TRUE);
    for (int i = 0; i < terms->count; i++)
        g_free(terms->all[i].text);
}
