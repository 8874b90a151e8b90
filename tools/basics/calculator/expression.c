#include "expression.h"

#include <math.h>

#include "decimal.h"
#include "lookalike.h"

#define SPACES " \t\r\n"
#define DIGITS "0123456789"

enum { MAX_BYTES = 4096, MAX_LEVELS = 64 };

static const char percent_advice[] =
    "% gives the remainder, as in 7 % 3 or 7 % (-3). For a percentage, write 15 / 100 * 200.";
static const char comma_advice[] = "Write numbers with a decimal point and no separators, as in "
                                   "1000.5, and put a space after a comma between arguments.";

struct parser {
    basics_calculation *calculation;
    const char *text, *at;
    int levels;
};

static double sum(struct parser *parser);

static bool is_letter(char byte) {
    return tenon_ascii_is_letter(byte) || byte == '_';
}

/* The next byte that is no space. After a refusal the text seems to end, so every rule returns. */
static char peek(struct parser *parser) {
    while (tenon_ascii_is_blank(*parser->at))
        parser->at++;
    return parser->calculation->refusal.outcome ? '\0' : *parser->at;
}

/* The name, the number or else the one character that starts at `at`. */
static tenon_string token_at(const char *at) {
    basics_decimal number;
    const char *end = basics_decimal_read(at, &number);
    if (is_letter(*at))
        while (is_letter(*end) || tenon_ascii_is_digit(*end))
            end++;
    if (end == at && *at)
        for (end++; tenon_utf8_is_continuation(*end);)
            end++;
    return (tenon_string){at, (size_t)(end - at)};
}

/* All before the first fault is ASCII, so bytes count characters. */
static double refuse(struct parser *parser, const char *at, const char *fault, const char *advice) {
    tenon_call *call = parser->calculation->call;
    const char *token = *at ? tenon_format(call, "'%s'", tenon_excerpt(call, token_at(at))) : "end";
    return basics_refuse(parser->calculation, "%s %s at position %td of the expression. %s", fault,
                         token, at - parser->text + 1, advice);
}

static double refuse_unexpected(struct parser *parser, const char *advice) {
    char next = peek(parser);
    if (next == ',')
        advice = comma_advice;
    else if (next == ':')
        advice = "This calculator has no times or ratios. Write 10:30 in minutes, as 10 * 60 + 30.";
    else if (next && !tenon_ascii_is_digit(next) && !is_letter(next) && !strchr("+-*/%^().", next))
        advice = "The operators are + - * / % and ^, and parentheses group.";
    return refuse(parser, parser->at, "Unexpected", advice);
}

static void expect_end(struct parser *parser, char end) {
    char next = peek(parser);
    if (next == end)
        parser->at += end == ')';
    else if (!next)
        refuse_unexpected(parser, "A ')' is missing.");
    else if (next == ')')
        refuse_unexpected(parser, "It closes no '('.");
    else
        refuse_unexpected(parser, "An operator must come before it: write 2 * (3), not 2(3).");
}

/* Reads what follows the token of `size` bytes that opens a level. */
static double nested(struct parser *parser, size_t size, double (*rule)(struct parser *)) {
    if (parser->levels == MAX_LEVELS)
        return refuse(parser, parser->at, "More than 64 levels of nesting start with",
                      "Calculate it in parts.");
    parser->at += size;
    parser->levels++;
    double value = rule(parser);
    parser->levels--;
    return value;
}

static double refuse_name(struct parser *parser, tenon_string name) {
    if (tenon_string_is(name, "log"))
        return refuse(parser, name.data, "Ambiguous name", "Say which: ln, log2 or log10.");

    tenon_buffer *advice = tenon_call_buffer(parser->calculation->call);
    tenon_buffer_puts(advice, "The constants are pi and e, and the functions are");
    for (const basics_function *function = basics_functions; function->name; function++)
        tenon_buffer_printf(advice, " %s%s", function->name, function[1].name ? "," : ".");
    return refuse(parser, name.data, "Unknown name", tenon_buffer_string(advice).data);
}

static bool may_group_thousands(const char *comma) {
    return tenon_ascii_is_digit(comma[-1]) && strspn(comma + 1, DIGITS) == 3;
}

/* max(100,200) can only be two numbers. With more commas, any could stand within a number. */
static double more_arguments(struct parser *parser, const basics_function *function, double value) {
    const char *grouping = NULL;
    int commas = 0;
    for (; peek(parser) == ','; commas++) {
        if (!grouping && may_group_thousands(parser->at))
            grouping = parser->at;
        value = function->of_many(value, nested(parser, 1, sum));
    }
    bool is_doubtful = grouping && commas > 1;
    return is_doubtful ? refuse(parser, grouping, "Ambiguous", comma_advice) : value;
}

static double function_call(struct parser *parser, const basics_function *function) {
    const char *name = parser->at;
    parser->at += strlen(function->name);
    if (peek(parser) != '(')
        return refuse(parser, name, "No '(' follows", "Write a function as in sqrt(2).");

    double value = nested(parser, 1, sum);
    if (function->of_one && peek(parser) == ',')
        return refuse(parser, name, "More than one argument for",
                      "It takes one, and a number has no commas.");
    if (function->of_many && peek(parser) == ')')
        return refuse(parser, name, "Only one argument for", "It takes two or more.");
    if (function->of_many)
        value = more_arguments(parser, function, value);
    expect_end(parser, ')');
    return function->of_one ? basics_apply(parser->calculation, function, value) : value;
}

static double named(struct parser *parser) {
    tenon_string name = token_at(parser->at);
    const basics_function *function = basics_function_named(name);
    if (function)
        return function_call(parser, function);

    parser->at += name.size;
    if (tenon_string_is(name, "pi"))
        return M_PI;
    return tenon_string_is(name, "e") ? M_E : refuse_name(parser, name);
}

/* Refuses the digits from `start` to the parser's place if they are more likely part of something
 * else. A number by itself cannot come out wrong. */
static void check_digits(struct parser *parser, const char *start) {
    if (start == parser->text && !*parser->at)
        return;
    const char *lookalike = basics_lookalike(start);
    bool has_leading_zero = *start == '0' && tenon_ascii_is_digit(start[1]);
    if (lookalike)
        refuse(parser, start, "Ambiguous",
               tenon_format(parser->calculation->call,
                            "That starts what looks like %s, and this calculator has only numbers. "
                            "If arithmetic is meant, put spaces around each - or /.",
                            lookalike));
    else if (has_leading_zero && start > parser->text && start[-1] == ',')
        refuse(parser, start - 1, "Ambiguous", comma_advice);
    else if (has_leading_zero && *parser->at != ':')
        refuse(parser, start, "Ambiguous",
               "A leading zero suggests a date, a time, a phone number or octal, and this "
               "calculator has only decimal numbers. If one is meant, leave the zero out.");
    else if (basics_may_be_compact_date(start))
        parser->calculation->date = start;
}

static double atom(struct parser *parser) {
    char next = peek(parser);
    if (is_letter(next))
        return named(parser);
    if (next == '(') {
        double value = nested(parser, 1, sum);
        expect_end(parser, ')');
        return value;
    }

    basics_decimal number;
    const char *start = parser->at;
    parser->at = basics_decimal_read(start, &number);
    if (parser->at == start)
        return refuse_unexpected(parser, "A number, a name or '(' must come there.");
    check_digits(parser, start);
    double value = basics_decimal_value(&number);
    if (isinf(value) || (value == 0 && number.count))
        return refuse(parser, start, "Out of range:", "A double reaches from 5e-324 to 1.8e308.");
    return basics_operand(parser->calculation, value);
}

static double factor(struct parser *parser) {
    bool is_negative = false;
    for (char sign; (sign = peek(parser)) == '+' || sign == '-'; parser->at++)
        is_negative ^= sign == '-';

    double value = atom(parser);
    char next = peek(parser);
    if (next == '^' || (next == '*' && parser->at[1] == '*')) {
        double exponent = nested(parser, next == '^' ? 1 : 2, factor);
        value = basics_operate(parser->calculation, value, '^', exponent);
    }
    return is_negative ? -value : value;
}

/* 15% - 3 would pass as the remainder of 15 and -3. Only the spacing of 15 % -3 says that it is. */
static bool is_percent_sign(const char *percent) {
    const char *next = percent + 1 + strspn(percent + 1, SPACES);
    if (!tenon_ascii_is_blank(percent[-1]) && tenon_ascii_is_blank(percent[1]))
        return true;
    if (*next == '+' || *next == '-')
        return !tenon_ascii_is_blank(percent[-1]) || tenon_ascii_is_blank(next[1]);
    return !*next || strchr("*/%^),", *next) || tenon_string_is(token_at(next), "of");
}

static double product(struct parser *parser) {
    double value = factor(parser);
    for (char symbol; (symbol = peek(parser)) == '*' || symbol == '/' || symbol == '%';) {
        if (symbol == '%' && is_percent_sign(parser->at))
            return refuse(parser, parser->at, "Ambiguous", percent_advice);
        parser->at++;
        value = basics_operate(parser->calculation, value, symbol, factor(parser));
    }
    return value;
}

static double sum(struct parser *parser) {
    double value = product(parser);
    for (char symbol; (symbol = peek(parser)) == '+' || symbol == '-';) {
        parser->at++;
        value = basics_operate(parser->calculation, value, symbol, product(parser));
    }
    return value;
}

double basics_evaluate(basics_calculation *calculation, const char *expression) {
    size_t size = strlen(expression);
    if (size > MAX_BYTES)
        return basics_refuse(calculation,
                             "The expression has %zu bytes, and the limit is %d. Calculate it in "
                             "parts.",
                             size, MAX_BYTES);

    struct parser parser = {calculation, expression, expression, 0};
    double value = sum(&parser);
    expect_end(&parser, '\0');
    return value;
}
