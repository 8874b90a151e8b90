#include "arithmetic.h"

#include <math.h>

#include "decimal.h"

static const double exact_limit = 0x1p53;

// clang-format off
#define LIBM(X)                                                                                    \
    X(, sqrt) X(, fabs) X(, floor) X(, ceil) X(, round) X(, exp) X(, log) X(, log2) X(, log10)     \
    X(, sin) X(, cos) X(, tan) X(, asin) X(, acos) X(, atan) X(, fmod) X(, pow)
// clang-format on
static struct { LIBM(TENON_SYMBOL) } libm;

bool basics_load_libm(tenon_error *error) {
    return TENON_LIBRARY_LOAD(&libm, LIBM, "libm.so.6", error);
}

static double lesser(double a, double b) {
    return b < a ? b : a;
}

static double greater(double a, double b) {
    return b > a ? b : a;
}

const basics_function basics_functions[] = {
    {"sqrt", &libm.sqrt, NULL},   {"abs", &libm.fabs, NULL},    {"min", NULL, lesser},
    {"max", NULL, greater},       {"floor", &libm.floor, NULL}, {"ceil", &libm.ceil, NULL},
    {"round", &libm.round, NULL}, {"exp", &libm.exp, NULL},     {"ln", &libm.log, NULL},
    {"log2", &libm.log2, NULL},   {"log10", &libm.log10, NULL}, {"sin", &libm.sin, NULL},
    {"cos", &libm.cos, NULL},     {"tan", &libm.tan, NULL},     {"asin", &libm.asin, NULL},
    {"acos", &libm.acos, NULL},   {"atan", &libm.atan, NULL},   {NULL, NULL, NULL},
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

static bool has_libm(basics_calculation *calculation) {
    tenon_error error;
    bool is_loaded = basics_load_libm(&error);
    if (!is_loaded)
        basics_refuse(calculation, "This could not be worked out: %s.", error.message);
    return is_loaded;
}

static double refuse_step(basics_calculation *calculation, const char *step, double result) {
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
    case '%': return libm.fmod(a, b);
    default: return libm.pow(a, b);
    }
}

double basics_operate(basics_calculation *calculation, double a, char symbol, double b) {
    if ((symbol == '%' || symbol == '^') && !has_libm(calculation))
        return 0;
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
    if (!has_libm(calculation))
        return 0;
    double result = (*function->of_one)(a);
    calculation->underflowed |= function->of_one == &libm.exp && !isnormal(result);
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
