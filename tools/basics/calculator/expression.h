/* expression.h - arithmetic as text, evaluated as it is read.
 *
 *     sum     = product {("+" | "-") product}
 *     product = factor {("*" | "/" | "%") factor}
 *     factor  = {"+" | "-"} atom [("^" | "**") factor]
 *     atom    = number | constant | "(" sum ")" | function "(" sum {"," sum} ")"
 *
 * What has two readings is refused even where this grammar would take it: 15% + 3, max(1,000, 2),
 * 2027-01-04 + 90.
 */
#ifndef TENON_BASICS_EXPRESSION_H
#define TENON_BASICS_EXPRESSION_H

#include "arithmetic.h"

double basics_evaluate(basics_calculation *calculation, const char *expression);

#endif
