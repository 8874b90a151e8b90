/* calculator.c - expressions, against a reader that climbs precedences and trusts strtod.
 * A case is an expression. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "calculator/expression.h"
#include "fuzz.h"

enum { SUM, PRODUCT, POWER, ANY_TEXT_IS_SHALLOW = 64 };

struct reader {
    const char *at;
    bool failed;
    bool underflowed; /* in a number as written, which may be refused */
};

static bool take(struct reader *reader, const char *token) {
    reader->at += strspn(reader->at, " \t\r\n");
    bool found = !reader->failed && !strncmp(reader->at, token, strlen(token));
    reader->at += found ? strlen(token) : 0;
    return found;
}

static double finite_or_fail(struct reader *reader, double value) {
    reader->failed |= !isfinite(value);
    return value;
}

static double climb(struct reader *reader, int loosest);

static double read_call(struct reader *reader, const basics_function *function) {
    reader->failed |= !take(reader, "(");
    double value = climb(reader, SUM);
    if (function->of_one) {
        if (!basics_load_libm(NULL))
            abort();
        value = (*function->of_one)(value);
    } else {
        reader->failed |= !take(reader, ",");
        do
            value = function->of_many(value, climb(reader, SUM));
        while (take(reader, ","));
    }
    reader->failed |= !take(reader, ")");
    return value;
}

static double read_operand(struct reader *reader) {
    if (take(reader, "-"))
        return -climb(reader, POWER);
    if (take(reader, "+"))
        return climb(reader, POWER);
    if (take(reader, "(")) {
        double value = climb(reader, SUM);
        reader->failed |= !take(reader, ")");
        return value;
    }
    tenon_string word = {reader->at, strspn(reader->at, "abcdefghijklmnopqrstuvwxyz0123456789")};
    const basics_function *function = basics_function_named(word);
    if (function && take(reader, function->name))
        return read_call(reader, function);
    if (take(reader, "pi"))
        return M_PI;
    if (take(reader, "e"))
        return M_E;

    char *end;
    errno = 0;
    double value = strtod(reader->at, &end);
    reader->underflowed |= errno == ERANGE;
    reader->failed |= end == reader->at || reader->at + strspn(reader->at, "0123456789.eE+-") < end;
    reader->at = end;
    return value;
}

static double climb(struct reader *reader, int loosest) {
    if (reader->failed)
        return 0;
    for (double value = read_operand(reader);;) {
        value = finite_or_fail(reader, value);
        if (take(reader, "^") || take(reader, "**"))
            value = pow(value, climb(reader, POWER));
        else if (loosest <= PRODUCT && take(reader, "*"))
            value *= climb(reader, POWER);
        else if (loosest <= PRODUCT && take(reader, "/"))
            value /= climb(reader, POWER);
        else if (loosest <= PRODUCT && take(reader, "%"))
            value = fmod(value, climb(reader, POWER));
        else if (loosest == SUM && take(reader, "+"))
            value += climb(reader, PRODUCT);
        else if (loosest == SUM && take(reader, "-"))
            value -= climb(reader, PRODUCT);
        else
            return value;
    }
}

void fuzz_one(tenon_string input) {
    tenon_string text = fuzz_take(&input, '\0');
    if (!fuzz_is_utf8(text))
        return;
    basics_calculation calculation = {.call = fuzz_call()};
    double value = basics_evaluate(&calculation, text.data);

    struct reader reader = {.at = text.data};
    double expected = climb(&reader, SUM);
    bool has_value = take(&reader, "") && !*reader.at;
    if (calculation.refusal.outcome) {
        REQUIRE(fuzz_is_message(calculation.refusal));
        bool is_ambiguous = strstr(calculation.refusal.blocks[0].data.data, "Ambiguous") &&
                            strpbrk(text.data, "%,-/0");
        REQUIRE(!has_value || is_ambiguous || reader.underflowed ||
                text.size > ANY_TEXT_IS_SHALLOW);
        return;
    }
    REQUIRE(has_value && value == expected);

    long double shown = strtold(basics_rounded_text(fuzz_call(), value), NULL);
    REQUIRE(!isnormal(value) || isinf(shown) || fabsl(shown - value) <= fabs(value) * 1e-14L);
}
