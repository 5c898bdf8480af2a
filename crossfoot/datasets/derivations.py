"""TAT-QA's derivations, such as ``($0.59 - $0.04) / $0.04``, as trees."""

import ast
import re
from fractions import Fraction

from crossfoot.document.scales import SCALES
from crossfoot.executor.terms import Literal, Term, node

_NUMBER = re.compile(r"(\d[\d,]*\.?\d*|\.\d+)\s*(%?)")
_SCALED = re.compile(r"([\d,.]+) ?(thousand|million|billion)s?")
_OPERATIONS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "exp",
}


def readings(derivation: str) -> list[Term]:
    """None if it is no formula, and two if it has "(5)", which may or may not be negative."""
    literals: list[Literal] = []

    def name(found: re.Match[str]) -> str:
        value = Fraction(found[1].replace(",", ""))
        literals.append(Literal(value / 100, percent=True) if found[2] else Literal(value))
        return f"n{len(literals) - 1}"

    text = _in_one_scale(re.sub("[$€£]", "", derivation))
    text = _NUMBER.sub(name, text.translate(str.maketrans("[]–−", "()--"))).strip()
    accounting = re.sub(r"\(\s*(n\d+)\s*\)", r"(-\1)", text)
    try:
        trees = [ast.parse(form, mode="eval").body for form in dict.fromkeys((text, accounting))]
        return [_term(tree, literals) for tree in trees]
    except (SyntaxError, ValueError):
        return []


def _in_one_scale(text: str) -> str:
    """``1.3 billion + 992 million`` is ``(1.3 * 1000) + 992``."""
    smallest = min((SCALES[found[2]] for found in _SCALED.finditer(text)), default=1)

    def convert(found: re.Match[str]) -> str:
        factor = SCALES[found[2]] / smallest
        return found[1] if factor == 1 else f"({found[1]} * {factor})"

    return _SCALED.sub(convert, text)


def _term(tree: ast.expr, literals: list[Literal]) -> Term:
    match tree:
        case ast.Name(name) if re.fullmatch(r"n\d+", name):
            return literals[int(name[1:])]
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATIONS:
            return node(_OPERATIONS[type(operator)], _term(left, literals), _term(right, literals))
        case ast.UnaryOp(ast.UAdd(), operand):
            return _term(operand, literals)
        case ast.UnaryOp(ast.USub(), operand):
            inner = _term(operand, literals)
            if isinstance(inner, Literal):
                return Literal(-inner.value, inner.percent)
            return node("multiply", inner, Literal(Fraction(-1)))
    raise ValueError("not arithmetic")
