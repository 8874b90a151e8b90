"""calculator and generate_uuid."""
import ast
import math
import operator
import os
import random
import re
import shutil
import struct
import subprocess
import uuid
from decimal import ROUND_HALF_UP, Decimal

import pytest

from harness import text_of
from wire.basics.client import IN_LOCALE, answer, results
from systems import not_under_wine


@pytest.fixture
def basics(serve):
    return serve("--tools", "basics")


def calculate(server, expression):
    return answer(server, "calculator", expression=expression)


def test_expressions(basics):
    for expression, result in {
            "2 + 3 * 4": "14", "(2 + 3) * 4": "20", "-2^2": "-4", "2^3^2": "512", "2**3**2": "512",
            "2^-1": "0.5", "(-2)^2": "4", "--2": "2", "1 - -1": "2", "10 - 4 - 3": "3",
            "8 / 4 / 2": "1", "-7 % 3": "-1", "7 % -3": "1", "7%(-3)": "1", "7.5%2": "1.5",
            "1.5e3": "1500", ".5 + 5.": "5.5", "007": "7", "2E+2": "200", "2*e": repr(2 * math.e),
            "pi": repr(math.pi), "round(2.5)": "3", "round(-2.5)": "-3", "-0": "0",
            "round(0.49999999999999994)": "0", "min(3, 1, 2)": "1", "max(100,200)": "200",
            "max(10,20,30)": "30", " sqrt (\t16\n) ": "4", "log10(1000)": "3", "0e999": "0",
            "5e-324": "5e-324", "(" * 64 + "1" + ")" * 64: "1", "1+" * 2047 + "10": "2057",
            "-" * 4000 + "1": "1"}.items():
        assert calculate(basics, expression) | {"formatted": ""} == {
            "expression": expression, "result": result, "formatted": ""}


def test_formatted_hides_noise_but_no_magnitude(basics):
    for expression, result, formatted in [
            ("0.1+0.2", "0.30000000000000004", "0.3"), ("1e-7", "1e-7", "1e-7"),
            ("-2/3", "-0.6666666666666666", "-0.666666666666667"),
            ("2^53-1", "9007199254740991", "9007199254740991"),
            ("2^53", "9007199254740992", "9.00719925474099e+15"),
            ("-1e20", "-100000000000000000000", "-1e+20"),
            ("1e15+0.5", "1000000000000000.5", "1e+15"),
            ("1e-300/3", "3.3333333333333334e-301", "3.33333333333333e-301"),
            ("1.7976931348623157e308", "1.7976931348623157e+308", "1.79769313486232e+308")]:
        calculated = calculate(basics, expression)
        assert (calculated["result"], calculated["formatted"]) == (result, formatted)


def test_a_note_warns_of_any_step_past_exact_integers(basics):
    assert "note" not in calculate(basics, "9007199254740990 + 1")
    for expression in "9007199254740993 % 10", "3^40 % 7", "123456789 * 987654321", "exp(50) * 0":
        assert "2^53" in calculate(basics, expression)["note"]
    assert "note" in answer(basics, "calculator", operation="min", a=2**53 + 1, b=1)


def test_a_note_warns_of_any_step_too_small_for_a_double(basics):
    for expression in "0.5^2000", "1e-200 * 1e-200", "exp(-1000)", "0.1^200 * 0.1^200 / 0.1^300":
        assert "become 0" in calculate(basics, expression)["note"]
    for expression in "0 * 5", "0 / 5", "0^2", "5 * 0", "1 - 1", "4 % 2", "floor(0.5)", "ln(1)":
        assert "note" not in calculate(basics, expression)


@pytest.mark.parametrize("operation, a, b, expression, result", [
    ("add", 0.1, 0.2, "0.1 + 0.2", "0.30000000000000004"), ("subtract", 2, -3, "2 - (-3)", "5"),
    ("multiply", -4, 2.5, "-4 * 2.5", "-10"), ("divide", 1, 8, "1 / 8", "0.125"),
    ("power", -2, 2, "(-2) ^ 2", "4"), ("percentage", 15, 200, "15% of 200", "30"),
    ("percentage", 7, 100, "7% of 100", "7"), ("modulo", -7, 3, "-7 % 3", "-1"),
    ("percentage", 50, 1e308, "50% of 1e+308", "5e+307"), ("modulo", 7, -3, "7 % (-3)", "1"),
    ("min", 1, 100, "min(1, 100)", "1"), ("max", -1, 1e-7, "max(-1, 1e-7)", "1e-7"),
    ("sqrt", 16, None, "sqrt(16)", "4"), ("abs", -3, 99, "abs(-3)", "3")])
def test_operations(basics, operation, a, b, expression, result):
    calculated = answer(basics, "calculator", operation=operation, a=a, b=b)
    assert (calculated["expression"], calculated["result"]) == (expression, result)


def test_an_expression_wins_over_an_operation_unless_it_is_empty(basics):
    for expression, result in ("6 * 7", "42"), ("", "3"), ("null", "3"):
        assert answer(basics, "calculator", expression=expression, operation="add", a=1,
                      b=2)["result"] == result


def test_incomplete_and_impossible_operations_are_refused(basics):
    for arguments, cause in [
            ({}, "Give an expression"), ({"a": 1, "b": 2}, "Give an expression"),
            ({"operation": "add", "a": 1}, "'b' is missing"),
            ({"operation": "sqrt", "b": 1}, "'a' is missing"),
            ({"operation": "divide", "a": 1, "b": 0}, "1 / 0 is a division by zero"),
            ({"operation": "modulo", "a": 1, "b": 0}, "1 % 0 is a division by zero"),
            ({"operation": "sqrt", "a": -1}, "sqrt(-1) is not a real number"),
            ({"operation": "power", "a": 10, "b": 400}, "10 ^ 400 is not finite")]:
        assert cause in basics.error("calculator", **arguments)


def test_no_step_may_be_other_than_finite(basics):
    for expression, cause in {
            "1/(2-2)": "1 / 0 is a division", "0^-1": "division by zero", "1/10^400": "10 ^ 400",
            "min(1, sqrt(-1))": "sqrt(-1)", "ln(0)": "ln(0) is not finite", "asin(2)": "asin(2)",
            "(-8)^(1/3)": "not a real number", "(1/0)^0": "division", "1e308*10-1": "not finite",
            "1+" * 2048 + "1": "4097 bytes"}.items():
        assert cause in basics.error("calculator", expression=expression)


def test_nothing_is_guessed(basics):
    for expression, token, position, advice in [
            ("2(3)", "'('", 2, "2 * (3)"), ("2pi", "'pi'", 2, "operator"),
            ("2e", "'e'", 2, "operator"), ("(1)(2)", "'('", 4, "operator"),
            ("1 000", "'000'", 3, "operator"), ("1,000", "','", 2, "no separators"),
            ("(1,5)", "','", 3, "decimal point"), ("max(1,000)", "','", 6, "no separators"),
            ("max(1,500, 2)", "','", 6, "no separators"), ("sqrt(1,024)", "'sqrt'", 1, "commas"),
            ("max(1,500,2,500)", "','", 6, "a space after"), ("20% (50)", "'%'", 3, "percentage"),
            ("15%", "'%'", 3, "percentage"), ("200 * 15% - 5", "'%'", 9, "percentage"),
            ("15 % + 3", "'%'", 4, "percentage"), ("15%*200", "'%'", 3, "percentage"),
            ("15% of 200", "'%'", 3, "percentage"), ("log(5)", "'log'", 1, "ln, log2 or log10"),
            ("1 + foo(2)", "'foo'", 5, "atan"), ("inf", "'inf'", 1, "pi and e"),
            ("0x10", "'x10'", 2, "operator"), ("1_000", "'_000'", 2, "operator"),
            ("1.2.3", "'.3'", 4, "operator"), ("2 × 3", "'×'", 3, "operators are"),
            ("5!", "'!'", 2, "operators are"), ("1 +", "end", 4, "A number"),
            (" ", "end", 2, "A number"), ("(1", "end", 3, "')' is missing"),
            ("1)", "')'", 2, "closes no"), ("()", "')'", 2, "A number"), (".", "'.'", 1, "number"),
            ("7 // 2", "'/'", 4, "A number"), ("2 * * 3", "'*'", 5, "A number"),
            ("sqrt 4", "'sqrt'", 1, "sqrt(2)"), ("max(5)", "'max'", 1, "two or more"),
            ("round(1.25, 1)", "'round'", 1, "takes one"), ("pi(2)", "'('", 3, "operator"),
            ("1e999", "'1e999'", 1, "1.8e308"), ("1e-999 * 2", "'1e-999'", 1, "5e-324"),
            ("(" * 65 + "1" + ")" * 65, "'('", 65, "64 levels"),
            ("1^" * 65 + "1", "'^'", 130, "64 levels")]:
        message = basics.error("calculator", expression=expression)
        assert f"{token} at position {position} " in message and advice in message, expression


def test_dates_times_and_phone_numbers_are_no_arithmetic(basics):
    for advice, texts in {
            "a date": ["2027-01-04", "2027-12-25", "2027-1-4", "2027/12/25", "25-12-2027",
                       "12/25/2027", "1/4/27", "25-12-27", "2027-12-25T10:00", "(1492-10-12)"],
            "a phone number": ["555-123-4567", "+1-800-555-1234"],
            "leading zero": ["2027-01", "01/2027", "2027 - 01 - 04", "555-0123", "0930", "010"],
            "no times": ["10:30", "09:30", "1:30:00"],
            "position": ["25.12.2027", "4 Jan 2027", "Jan 4", "2027–12–25", "(555) 123-4567",
                         "4-Jan-27", "2027-W01-1", "10h30", "3pm", "2027 12 25"]}.items():
        for text in texts:
            for expression in f"{text} + 90", f"90+{text}":
                assert advice in basics.error("calculator", expression=expression), expression
    assert "a date" in basics.error("calculator", expression="2027-12-25")
    assert "20270104 was taken as a number" in calculate(basics, "20270104 + 90")["note"]


def test_arithmetic_that_is_only_a_little_like_a_date_is_done(basics):
    for expression, result in {
            "2027 - 12 - 25": "1990", "2027-1990": "37", "100/5/2": "10", "10-4-3": "3",
            "3600/12/5": "60", "1000/10/10": "10", "2027-40-12": "1975", "2027-12/4": "2024",
            "24/12": "2", "0.05 * 100": "5", "1.05-0": "1.05", "1e05 + 1": "100001",
            "20000000 + 1": "20000001", "30-20-10": "0"}.items():
        calculated = calculate(basics, expression)
        assert calculated["result"] == result and "note" not in calculated


FUNCTIONS = {
    "sqrt": math.sqrt, "abs": abs, "min": min, "max": max, "floor": math.floor, "ceil": math.ceil,
    "round": lambda x: Decimal(x).to_integral_value(ROUND_HALF_UP), "exp": math.exp, "ln": math.log,
    "log2": math.log2, "log10": math.log10, "sin": math.sin, "cos": math.cos, "tan": math.tan,
    "asin": math.asin, "acos": math.acos, "atan": math.atan}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
             ast.Div: operator.truediv, ast.Mod: math.fmod, ast.Pow: math.pow,
             ast.USub: operator.neg, ast.UAdd: operator.pos}


def evaluate(node):
    """Python's grammar groups as the calculator's must, so its parser is the second opinion."""
    if isinstance(node, ast.Constant):
        value = node.value
    elif isinstance(node, ast.Name):
        value = getattr(math, node.id)
    elif isinstance(node, ast.UnaryOp):
        value = OPERATORS[type(node.op)](evaluate(node.operand))
    elif isinstance(node, ast.BinOp):
        value = OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
    else:
        value = FUNCTIONS[node.func.id](*map(evaluate, node.args))
    if not math.isfinite(value):
        raise OverflowError
    return float(value)


def random_expression(dice, depth):
    def operand():
        sign = dice.choice(["", "", "", "-", "+", "--"])
        if depth and dice.random() < 0.5:
            name = dice.choice([""] * 10 + list(FUNCTIONS))
            count = dice.randint(2, 3) if name in ("min", "max") else 1
            inner = ", ".join(random_expression(dice, depth - 1) for _ in range(count))
            return f"{sign}{name}({inner})"
        return sign + dice.choice([
            str(dice.randint(0, 9)), str(dice.randint(0, 9999)), f"{dice.random() * 10:.2f}",
            repr(dice.random()), f"{dice.randint(1, 99)}e{dice.randint(-20, 20)}", "pi", "e"])

    symbols = dice.choices(["+", " - ", "*", " / ", " % ", "^", " ** ", " + ", "-", " * "],
                           k=dice.randint(0, 3))
    return operand() + "".join(symbol + operand() for symbol in symbols)


@not_under_wine("its last digits are another libm's than Python's")
def test_random_expressions_agree_with_python(basics):
    dice = random.Random(1)
    expressions = [random_expression(dice, dice.randint(0, 3)) for _ in range(5000)]
    answered = 0
    for expression, result in zip(expressions, results(
            basics, "calculator", [{"expression": text} for text in expressions])):
        try:
            expected = evaluate(ast.parse(expression.replace("^", "**"), mode="eval").body)
        except (ArithmeticError, ValueError):
            assert re.search("not finite|not a real|division by zero", text_of(result)), expression
            continue
        calculated = result["structuredContent"]
        assert Decimal(calculated["result"]) == Decimal(repr(expected)), expression
        is_whole = expected.is_integer() and abs(expected) < 2**53
        assert Decimal(calculated["formatted"]) == Decimal(
            expected if is_whole else f"{expected:.15g}"), expression
        answered += 1
    assert 2500 < answered < 4900


def test_numbers_are_read_to_the_nearest_double(basics):
    dice = random.Random(2)
    texts = ["9007199254740993", "9007199254740993." + "0" * 900 + "1", "0." + "0" * 900 + "1e901"]
    for _ in range(500):
        (value,) = struct.unpack("d", struct.pack("Q", dice.randrange(1, 0x7FE << 52)))
        texts += [f"{value:.{dice.randint(0, 30)}e}",
                  f"{dice.uniform(1, 1e6):.{dice.randint(0, 12)}f}"]
    for text, result in zip(texts, results(basics, "calculator",
                                           [{"expression": text} for text in texts])):
        assert float(result["structuredContent"]["result"]) == float(text), text


def test_a_locale_with_a_decimal_comma_changes_nothing(serve, tmp_path):
    definition = tmp_path / "definition"
    definition.write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\n'
                          'END LC_NUMERIC\n')
    if shutil.which("localedef"):
        subprocess.run(["localedef", "-c", "-i", definition, tmp_path / "comma"],
                       capture_output=True)
    if not (tmp_path / "comma/LC_NUMERIC").exists():
        pytest.skip("localedef cannot build a locale here")
    server = serve(program=IN_LOCALE, env={"PATH": os.environ["PATH"], "LOCPATH": str(tmp_path),
                                           "LC_NUMERIC": "comma"})
    calculated = calculate(server, "1.2345678901234567 * 2")
    assert (calculated["result"], calculated["formatted"]) == (
        "2.4691357802469134", "2.46913578024691")


@pytest.mark.parametrize("arguments, spell", [
    ({}, str), ({"format": "compact"}, lambda id: id.hex)])
def test_a_uuid(basics, arguments, spell):
    (entry,) = answer(basics, "generate_uuid", **arguments)["uuids"]
    id = uuid.UUID(entry["uuid"])
    assert (id.version, id.variant) == (4, uuid.RFC_4122)
    assert entry == {"uuid": spell(id), "version": 4, "variant": "Leach-Salz (standard)"}


def test_uuids_differ_in_all_their_free_bits(basics):
    ids = [uuid.UUID(entry["uuid"]).int for _ in range(20)
           for entry in answer(basics, "generate_uuid", count=10)["uuids"]]
    assert len(set(ids)) == 200
    assert sum(len({id >> bit & 1 for id in ids}) == 2 for bit in range(128)) == 122


@pytest.mark.parametrize("count", [0, 11, -1])
def test_a_count_out_of_range_is_refused(basics, count):
    assert "count" in basics.error("generate_uuid", count=count)


def test_a_remainder_may_be_spread_over_lines_but_a_percentage_is_refused(basics):
    assert calculate(basics, "7\r\n%\t(4)")["result"] == "3"
    for expression in "(15%)", "15%*2", "15%of 200":
        assert "100" in basics.error("calculator", expression=expression)
