#include "lbm3d/setup/formula.h"
#include "formula_syntax.h"
#include "formula_terms.h"

#include <math.h>
#include <muParserDLL.h>
#include <omp.h>
#include <string.h>

/* muparser keeps the variables' addresses, so a Parser must not move. */
typedef struct {
    GString *clean; /* the text as muparser gets it */
    muParserHandle_t handle;
    double position[3], time;
    unsigned axes; /* with a fourth bit for the time */
    /* The formula in the parts of formula_terms.h, once a grid has been sampled. */
    muParserHandle_t rest, terms[MAX_TERMS];
    int term_count, x_term_count; /* the terms in x come first */
    double term_values[MAX_TERMS];
} Parser;

struct Formula {
    const char *text;
    int threads;
    Parser *parsers[]; /* one for each thread, made by that thread on first use */
};

static void parser_close(Parser *parser)
{
    g_string_free(parser->clean, TRUE);
    if (parser->handle)
        mupRelease(parser->handle);
    if (parser->rest)
        mupRelease(parser->rest);
    for (int i = 0; i < parser->term_count; i++)
        mupRelease(parser->terms[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_close)

/* The remainder has the divisor's sign, so that it repeats evenly through zero. */
static double floored_remainder(double value, double divisor)
{
    return value - divisor * floor(value / divisor);
}

static muParserHandle_t handle_new(Parser *parser, const char *text)
{
    muParserHandle_t handle = mupCreate(muBASETYPE_FLOAT);
    mupDefineVar(handle, "x", &parser->position[0]);
    mupDefineVar(handle, "t", &parser->time);
    mupDefineVar(handle, "y", &parser->position[1]);
    mupDefineVar(handle, "z", &parser->position[2]);
    mupDefineConst(handle, "pi", G_PI);
    mupDefineFun1(handle, "log", log, 1); /* its base has varied between versions */
    mupDefineFun1(handle, "floor", floor, 1);
    mupDefineFun2(handle, "mod", floored_remainder, 1);
    mupSetExpr(handle, text);
    return handle;
}

static Error *parser_open(const char *text, const char *variables, Parser *parser)
{
    parser->clean = g_string_new(NULL);
    TRY(formula_screen(text, variables, parser->clean, &parser->axes));
    parser->handle = handle_new(parser, parser->clean->str);
    if (!mupError(parser->handle)) {
        mupEval(parser->handle); /* parses the text */
        if (!mupError(parser->handle))
            return NULL;
    }
    return error_new(STATUS_INPUT, "%s", mupGetErrorMsg(parser->handle));
}

Error *formula_check(const char *text, FormulaKind kind)
{
    static const char *const variables[] = {"x, y, z,", "t,", "x, y, z, t,"};
    g_auto(Parser) parser = {0};
    g_autoptr(Error) error = parser_open(text, variables[kind], &parser);
    return error ? error_new(STATUS_INPUT, "bad formula \"%.200s\": %s", text, error->message)
                 : NULL;
}

static Parser *own_parser(Formula *formula)
{
    Parser **parser = &formula->parsers[omp_get_thread_num()];
    if (!*parser) {
        *parser = g_new0(Parser, 1);
#pragma omp critical
        error_free(parser_open(formula->text, "t, x, y, z,", *parser));
    }
    return *parser;
}

Formula *formula_new(const char *text)
{
    const int threads = omp_get_max_threads();
    Formula *formula = g_malloc0(sizeof *formula + (size_t)threads * sizeof *formula->parsers);
    formula->text = text;
    formula->threads = threads;
    own_parser(formula);
    return formula;
}

void formula_free(Formula *formula)
{
    for (int thread = 0; thread < formula->threads; thread++) {
        if (formula->parsers[thread])
            parser_close(formula->parsers[thread]);
        g_free(formula->parsers[thread]);
    }
    g_free(formula);
}

unsigned formula_axes(const Formula *formula)
{
    return formula->parsers[0]->axes & 7;
}

bool formula_has_time(const Formula *formula)
{
    return formula->parsers[0]->axes & 8;
}

Box formula_collapse(const Box *box, unsigned axes)
{
    Box collapsed = *box;
    for (int axis = 0; axis < 3; axis++)
        if (!(axes & 1U << axis))
            collapsed.cells[axis] = 1;
    return collapsed;
}

double formula_at_time(Formula *formula, const double position[3], double time)
{
    Parser *parser = own_parser(formula);
    memcpy(parser->position, position, sizeof parser->position);
    parser->time = time;
    return mupEval(parser->handle);
}

static void parser_split(Parser *parser)
{
    g_auto(FormulaTerms) terms = formula_terms_find(parser->clean->str);
    parser->rest = handle_new(parser, terms.rest->str);
    parser->term_count = terms.count;
    for (int i = 0, others = 0; i < terms.count; i++) {
        const int place = terms.all[i].is_in_x ? parser->x_term_count++ : terms.count - ++others;
        parser->terms[place] = handle_new(parser, terms.all[i].text);
        mupDefineVar(parser->rest, terms.all[i].name, &parser->term_values[place]);
        mupEval(parser->terms[place]); /* parses the text */
    }
    mupEval(parser->rest);
}

/* For each cell of a row, x and then the values of the terms in x. The caller frees the table. */
static double *tabulate_row(Parser *parser, const Domain *domain, const Box *box)
{
    double *table = g_new(double, (size_t)box->cells[0] * (1 + (size_t)parser->x_term_count));
    double *entry = table;
    for (int x = 0; x < box->cells[0]; x++) {
        *entry++ = parser->position[0] =
            domain_centre(domain, 0, box->first[0] + x * box->stride[0]);
        for (int i = 0; i < parser->x_term_count; i++)
            *entry++ = mupEval(parser->terms[i]);
    }
    return table;
}

/* The parser's y and z are the row's. */
static void evaluate_row(Parser *parser, const double *table, int width, double *values)
{
    for (int i = parser->x_term_count; i < parser->term_count; i++)
        parser->term_values[i] = mupEval(parser->terms[i]);
    for (int x = 0; x < width; x++) {
        parser->position[0] = *table++;
        for (int i = 0; i < parser->x_term_count; i++)
            parser->term_values[i] = *table++;
        values[x] = mupEval(parser->rest);
    }
}

static void evaluate(Formula *formula, const Domain *domain, const Box *box, double *values)
{
#pragma omp parallel if (box_volume(box) > 4096)
    {
        Parser *parser = own_parser(formula);
        if (!parser->rest) {
#pragma omp critical
            parser_split(parser);
        }
        parser->time = 0;
        g_autofree double *table = tabulate_row(parser, domain, box);
#pragma omp for
        for (int64_t row = 0; row < (int64_t)box_volume(box); row += box->cells[0]) {
            int cell[3];
            box_cell(box, row, cell);
            for (int axis = 1; axis < 3; axis++)
                parser->position[axis] = domain_centre(domain, axis, cell[axis]);
            evaluate_row(parser, table, box->cells[0], values + row);
        }
    }
}

/* Repeats the values of a collapsed box along the axes that it lacks. */
static void spread(const Box *collapsed, const double *distinct, const Box *box, double *values)
{
    size_t stride[3], layer = 1;
    for (int axis = 0; axis < 3; axis++) {
        stride[axis] = collapsed->cells[axis] > 1 ? layer : 0;
        layer *= (size_t)collapsed->cells[axis];
    }
#pragma omp parallel for collapse(2) if (box_volume(box) > 4096)
    for (int z = 0; z < box->cells[2]; z++)
        for (int y = 0; y < box->cells[1]; y++)
            for (int x = 0; x < box->cells[0]; x++)
                values[((size_t)z * box->cells[1] + y) * box->cells[0] + x] =
                    distinct[x * stride[0] + y * stride[1] + z * stride[2]];
}

void formula_sample(Formula *formula, const Domain *domain, const Box *box, double *values)
{
    const Box collapsed = formula_collapse(box, formula_axes(formula));
    if (box_volume(box) == 0)
        return;
    if (box_volume(&collapsed) == box_volume(box)) {
        evaluate(formula, domain, box, values);
        return;
    }
    g_autofree double *distinct = g_new0(double, (size_t)box_volume(&collapsed));
    evaluate(formula, domain, &collapsed, distinct);
    spread(&collapsed, distinct, box, values);
}

Error *formula_refuse(const Formula *formula, const Domain *domain, const int cell[3])
{
    g_autofree char *place = domain_describe_cell(domain, cell);
    return error_new(STATUS_INPUT, "the formula \"%.200s\" is not finite in %s; " FORMULA_HINT,
                     formula->text, place);
}
