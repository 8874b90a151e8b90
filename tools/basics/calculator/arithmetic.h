/* arithmetic.h - the steps of a calculation, each of which must give a finite number. */
#ifndef TENON_BASICS_ARITHMETIC_H
#define TENON_BASICS_ARITHMETIC_H

#include <tenon/tenon.h>

/* Starts as {call}. The first refusal stays, and what any step returns after it means nothing, so
 * a calculation needs one check, at its end. */
typedef struct basics_calculation {
    tenon_call *call;
    tenon_result refusal;
    bool passed_exact; /* some number was too large for a double to hold every integer near it */
    bool underflowed;  /* some step was too near to 0 for a double to hold all its digits */
    const char *date;  /* in the text: a number that may have been meant as a date */
} basics_calculation;

/* Returns 0, so that a step can end with it. */
double basics_refuse(basics_calculation *calculation, const char *format, ...) TENON_PRINTF(2, 3);

/* Every number that enters a calculation goes through this, which returns it. */
double basics_operand(basics_calculation *calculation, double value);

/* `symbol` is one of + - * / % ^ */
double basics_operate(basics_calculation *calculation, double a, char symbol, double b);

/* Such as "2 + 3" or "(-8) ^ 0.5". */
const char *basics_operation_text(tenon_call *call, double a, char symbol, double b);

typedef struct basics_function {
    const char *name;
    double (**of_one)(double);         /* set by basics_load_libm */
    double (*of_many)(double, double); /* folded over two or more */
} basics_function;

extern const basics_function basics_functions[]; /* ends with a row that has no name */

/* The steps call this when they need it. Linked in, glibc's libm would slow every start. */
bool basics_load_libm(tenon_error *error);

const basics_function *basics_function_named(tenon_string name);
double basics_apply(basics_calculation *calculation, const basics_function *function, double a);

/* A whole number under 2^53 in full, and any other to 15 significant digits. */
const char *basics_rounded_text(tenon_call *call, double value);

#endif
