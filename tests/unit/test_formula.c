/* A formula sampled on a grid, where its terms are taken out, against the whole formula. */
#include "testing.h"

#include "lbm3d/setup/formula.h"

static void compare(const char *text)
{
    const Domain domain = {.cells = {70, 20, 12}, .spacing = 0.1, .origin = {-3.02, -1, 0.3}};
    const Box box = {.first = {2, 1, 0}, .cells = {33, 17, 9}, .stride = {2, 1, 1}};
    assert_succeeds(formula_check(text, FORMULA_IN_BOTH));
    g_autoptr(Formula) formula = formula_new(text);
    g_autofree double *values = g_new(double, (int)box_volume(&box));
    formula_sample(formula, &domain, &box, values);
    for (int i = 0; i < (int)box_volume(&box); i++) {
        int cell[3];
        double position[3];
        box_cell(&box, i, cell);
        for (int axis = 0; axis < 3; axis++)
            position[axis] = domain_centre(&domain, axis, cell[axis]);
        const double whole = formula_at(formula, position);
        assert_near(values[i], whole, 1e-13 * (1 + fabs(whole)));
    }
}

TEST(a_grid_has_the_whole_formulas_values)
{
    static const char *const texts[] = {
        "sin(x) * cos(y) * cos(z)",
        "(cos(2*x) + cos(2*y)) * (cos(2*z) + 2) / 16",
        "exp(y) + max(y, z) * x - exp (x) * max(x, 1e-1)",
        "-(x)^2 - 2^-(y) + (1 - z) * (1 - z) - (3 * (x + 1)) / (2 + t)",
        "x > 0 ? log(x) : (y > 0 && z < 0.8) || (x < -2) ? sqrt(z) : (2)",
        "atan2(sin(y), cos(x)) + mod(x + y, (z)) + floor(pi) + sin(cos(x) * (y + z))",
        "(x)",
        "((y * z))",
        "(1 + 2)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        compare(texts[i]);
}

TEST(a_long_series_has_them_too)
{
    g_autoptr(GString) series = g_string_new("0");
    for (int k = 1; k <= 150; k++)
        g_string_append_printf(series, " + sin(%d * x) * cos(%d * y) / %d", k, k, k);
    compare(series->str);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_has_the_whole_formulas_values),
        cmocka_unit_test(a_long_series_has_them_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
