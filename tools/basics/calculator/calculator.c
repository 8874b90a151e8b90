/* calculator.c - an expression, or an operation as the expression that it stands for. */
#include <math.h>

#include "decimal.h"
#include "expression.h"

TENON_ENUM(operation,
    value(ADD, "add"), value(SUBTRACT, "subtract"), value(MULTIPLY, "multiply"),
    value(DIVIDE, "divide"), value(POWER, "power"), value(MODULO, "modulo"),
    value(PERCENTAGE, "percentage"), value(MINIMUM, "min"), value(MAXIMUM, "max"),
    value(SQRT, "sqrt"), value(ABS, "abs"));

TENON_STRUCT(calculator_args,
    optional(expression, cstring,
             "Such as (2 + 3) * sqrt(16). Has + - * / ^, % (remainder), pi, e, and sqrt abs min "
             "max floor ceil round exp ln log2 log10 sin cos tan asin acos atan, in radians",
             .blank_is_absent = true),
    optional(operation, enum(operation), "In place of expression; percentage is a percent of b"),
    optional(a, number, "First operand"),
    optional(b, number, "Second operand, if any"));

TENON_STRUCT(calculated,
    required(expression, cstring, "What was computed"),
    required(result, cstring, "The double, exactly"),
    required(formatted, cstring, "Rounded for people"),
    optional(note, cstring, "If it may be wrong"));

/* An operation is the expression that it stands for. Multiplying first makes 7% of 100 be 7. */
static const char *expression_of(tenon_call *call, enum operation operation, double a, double b) {
    switch (operation) {
    case ADD: return basics_operation_text(call, a, '+', b);
    case SUBTRACT: return basics_operation_text(call, a, '-', b);
    case MULTIPLY: return basics_operation_text(call, a, '*', b);
    case DIVIDE: return basics_operation_text(call, a, '/', b);
    case POWER: return basics_operation_text(call, a, '^', b);
    case MODULO: return basics_operation_text(call, a, '%', b);
    case PERCENTAGE:
        if (isfinite(a * b))
            return tenon_format(call, "%s / 100", basics_operation_text(call, a, '*', b));
        return tenon_format(call, "%s * %s", basics_operation_text(call, a, '/', 100),
                            basics_number_text(call, b));
    case MINIMUM:
    case MAXIMUM:
        return tenon_format(call, "%s(%s, %s)", operation == MINIMUM ? "min" : "max",
                            basics_number_text(call, a), basics_number_text(call, b));
    case SQRT: return tenon_format(call, "sqrt(%s)", basics_number_text(call, a));
    case ABS: break;
    }
    return tenon_format(call, "abs(%s)", basics_number_text(call, a));
}

static tenon_result check_operands(tenon_call *call, const struct calculator_args *args) {
    if (!args->has_operation)
        return tenon_refuse(call, "Nothing to calculate. Give an expression such as 2 + 3, or an "
                                  "operation with a and b.");
    bool needs_b = args->operation != SQRT && args->operation != ABS;
    if (args->has_a && (args->has_b || !needs_b))
        return tenon_done();
    return tenon_refuse(call, "The operand '%s' is missing. This operation needs %s.",
                        args->has_a ? "b" : "a", needs_b ? "the numbers a and b" : "the number a");
}

static const char *note_on(const basics_calculation *calculation) {
    if (calculation->underflowed)
        return "A step came nearer to 0 than 2.2e-308, where doubles lose digits or become 0, so "
               "the result may be wrong. Work with logarithms.";
    if (calculation->passed_exact)
        return "An operand or result passed 2^53, beyond which doubles skip whole numbers, so the "
               "result may be rounded.";
    if (calculation->date)
        return tenon_format(calculation->call,
                            "%.8s was taken as a number. If it is a date, the result is wrong.",
                            calculation->date);
    return NULL;
}

static tenon_result basics_calculator(tenon_call *call, const struct calculator_args *args,
                                      struct calculated *out) {
    const char *expression = out->expression = args->expression;
    if (!args->has_expression) {
        TENON_STEP(check_operands(call, args));
        expression = out->expression = expression_of(call, args->operation, args->a, args->b);
        if (args->operation == PERCENTAGE)
            out->expression = tenon_format(call, "%s%% of %s", basics_number_text(call, args->a),
                                           basics_number_text(call, args->b));
    }

    basics_calculation calculation = {.call = call};
    double result = basics_evaluate(&calculation, expression);
    TENON_STEP(calculation.refusal);

    out->result = basics_number_text(call, result);
    out->formatted =
        strlen(out->result) <= BASICS_SAFE_DIGITS ? out->result : basics_rounded_text(call, result);
    out->note = note_on(&calculation);
    out->has_note = out->note;
    return tenon_done();
}

TENON_EXTERN_TOOL(basics_calculator, (reads, takes(calculator_args), gives(calculated)),
    "Calculates an expression, or one operation on a and b, in double precision.",
    .key = "calculator", .title = "Calculator", .run = TENON_INLINE);
