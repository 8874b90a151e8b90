#include "arithmetic.h"

#include <errno.h>
#include <math.h>

#include "decimal.h"

static const double exact_limit = 0x1p53;

static double lesser(double a, double b) {
    return b < a ? b : a;
}

static double greater(double a, double b) {
    return b > a ? b : a;
}

const basics_function basics_functions[] = {
    {"sqrt", sqrt, NULL},   {"abs", fabs, NULL},  {"min", NULL, lesser},  {"max", NULL, greater},
    {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"round", round, NULL}, {"exp", exp, NULL},
    {"ln", log, NULL},      {"log2", log2, NULL}, {"log10", log10, NULL}, {"sin", sin, NULL},
    {"cos", cos, NULL},     {"tan", tan, NULL},   {"asin", asin, NULL},   {"acos", acos, NULL},
    {"atan", atan, NULL},   {NULL, NULL, NULL},
};

const basics_function *basics_function_named(tenon_string name) {
    for (const basics_function *function = basics_functions; function->name; function++)
        if (tenon_string_is(name, function->name))
            return function;
    return NULL;
}

double basics_refuse(basics_calculation *calculation, const char *format, ...) {
    if (calculation->refusal.outcome)
        return 0;
    tenon_buffer *message = tenon_call_buffer(calculation->call);
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(message, format, values);
    va_end(values);
    calculation->refusal = tenon_refuse(calculation->call, "%s", tenon_buffer_string(message).data);
    return 0;
}

double basics_operand(basics_calculation *calculation, double value) {
    calculation->passed_exact |= fabs(value) >= exact_limit;
    return value;
}

static double refuse_step(basics_calculation *calculation, const char *step, double result) {
    if (isnan(result) && tenon_is_shortage(errno)) /* libm may be loaded only when needed */
        return basics_refuse(calculation, "%s could not be worked out: %s.", step, strerror(errno));
    if (isnan(result))
        return basics_refuse(calculation, "%s is not a real number.", step);
    return basics_refuse(calculation, "%s is not finite: every step must stay within 1.8e308 of 0.",
                         step);
}

static const char *operand_text(tenon_call *call, double value) {
    const char *text = basics_number_text(call, value);
    return value < 0 ? tenon_format(call, "(%s)", text) : text;
}

const char *basics_operation_text(tenon_call *call, double a, char symbol, double b) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_puts(text, symbol == '^' ? operand_text(call, a) : basics_number_text(call, a));
    tenon_buffer_append(text, (char[]){' ', symbol, ' '}, 3);
    tenon_buffer_puts(text, operand_text(call, b));
    return tenon_buffer_string(text).data;
}

static double operate(double a, char symbol, double b) {
    switch (symbol) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '%': return fmod(a, b);
    default: return pow(a, b);
    }
}

double basics_operate(basics_calculation *calculation, double a, char symbol, double b) {
    double result = operate(a, symbol, b);
    calculation->underflowed |= strchr("*/^", symbol) && a != 0 && b != 0 && !isnormal(result);
    if (isfinite(result))
        return basics_operand(calculation, result);

    const char *step = basics_operation_text(calculation->call, a, symbol, b);
    if (symbol == '^' ? a == 0 : b == 0)
        return basics_refuse(calculation, "%s is a division by zero, which has no value.", step);
    return refuse_step(calculation, step, result);
}

double basics_apply(basics_calculation *calculation, const basics_function *function, double a) {
    double result = function->of_one(a);
    calculation->underflowed |= function->of_one == exp && !isnormal(result);
    if (isfinite(result))
        return basics_operand(calculation, result);

    tenon_call *call = calculation->call;
    const char *step = tenon_format(call, "%s(%s)", function->name, basics_number_text(call, a));
    return refuse_step(calculation, step, result);
}

const char *basics_rounded_text(tenon_call *call, double value) {
    if (fabs(value) < exact_limit && value == (double)(int64_t)value)
        return basics_number_text(call, value);

    basics_decimal rounded;
    basics_decimal_round(value, BASICS_SAFE_DIGITS, &rounded);
    int count = (int)rounded.count;
    long magnitude = rounded.exponent + count - 1;
    if (magnitude < BASICS_SAFE_DIGITS)
        return basics_number_text(call, basics_decimal_value(&rounded) * (value < 0 ? -1 : 1));

    /* Padding with zeros would pass for an exact integer. */
    return tenon_format(call, "%s%c%s%.*se+%ld", value < 0 ? "-" : "", rounded.digits[0],
                        count > 1 ? "." : "", count - 1, rounded.digits + 1, magnitude);
}
