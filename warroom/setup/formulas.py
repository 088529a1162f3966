"""A rule as a formula: a Python expression, which is read into a list of steps and never run as code.

docs/formulas.md describes the language, and engine/formulas.py takes the steps.
"""

import ast
import re
from collections.abc import Callable
from enum import IntEnum
from functools import reduce
from itertools import pairwise
from typing import NamedTuple, Self

from warroom.errors import Loc, SetupError, quoted, refusal
from warroom.setup.cards import MAX_CARDS

MAX_LENGTH = 200
MAX_PARTS = 6
LARGEST = 2**62

CONSTANTS = {"J": 11, "Q": 12, "K": 13, "A": 14, "JOKER": 15, "S": 1, "H": 2, "D": 3, "C": 4}
# What a formula can know. Each use of one allows so many of these, from the first.
FACTS = ("value", "wars", "suit", "seat", "high", "low", "winner", "mine", "held", "battle", "face_up", "nth")
OF_A_WAR, OF_A_COMPARED_CARD, OF_A_CARD_IN_A_POT = FACTS[:2], FACTS[:6], FACTS

# Signs that the language lacks, and numbers that are not plain whole ones.
_FOREIGN = re.compile(r"\d*\.\d+|\b\d[\d_]*[a-zA-Z]\w*|[^\w\s()+\-*/%<>=!,]", re.ASCII)
_SIGNS = "whole numbers, + - * // %, comparisons, in, and, or, not, if … else, abs, min and max"

Op = IntEnum("Op", "CONSTANT ADD SUBTRACT MULTIPLY DIVIDE REMAINDER LESS AT_MOST EQUAL MIN MAX IF SHOWN")


class Step(NamedTuple):
    """One operation. Its operands are slots: first come the `FACTS`, and then the result of each step."""

    op: Op
    a: int  # for a CONSTANT, the number itself
    b: int = 0
    c: int = 0


class Formula(str):
    """The text of a formula that has been read."""

    steps: tuple[Step, ...]
    parts: tuple[int, ...]  # the slot of its result, or of each part of a tuple
    names: frozenset[str]  # the facts that it uses, and "shown" if it calls that

    @classmethod
    def read(cls, text: str, facts: tuple[str, ...], loc: Loc, *, may_be_tuple: bool) -> Self:
        """Read a formula that may use these facts. Raises SetupError, naming the part at fault."""
        reader, formula = _Reader(text, facts, loc), cls(" ".join(text.split()))
        formula.parts = reader.read(may_be_tuple)
        formula.steps, formula.names = tuple(reader.slots), frozenset(reader.names)
        return formula

    def can_overflow(self, highest_value: int) -> bool:
        """Tell whether any step could pass `LARGEST`, by following the greatest size of each slot."""
        small = {"suit": 4, "mine": 1, "face_up": 1, "seat": 64, "winner": 64}
        values = dict.fromkeys(("value", "high", "low"), highest_value)
        sizes = [(values | small).get(fact, 2 * MAX_CARDS) for fact in FACTS]
        for op, a, b, c in self.steps:
            sizes.append(abs(a) if op is Op.CONSTANT else _SIZES[op](sizes[a], sizes[b], sizes[c]))
        return max(sizes) > LARGEST


_SIZES: dict[Op, Callable[[int, int, int], int]] = {
    **dict.fromkeys((Op.ADD, Op.SUBTRACT), lambda a, b, _: a + b),
    **dict.fromkeys((Op.LESS, Op.AT_MOST, Op.EQUAL), lambda *_: 1),
    **dict.fromkeys((Op.MIN, Op.MAX), lambda a, b, _: max(a, b)),
    Op.MULTIPLY: lambda a, b, _: a * b,
    Op.DIVIDE: lambda a, b, _: a // b + 1,
    Op.REMAINDER: lambda _, b, __: b,
    Op.IF: lambda _, b, c: max(b, c),
    Op.SHOWN: lambda *_: 64,
}
_ARITHMETIC = {ast.Add: Op.ADD, ast.Sub: Op.SUBTRACT, ast.Mult: Op.MULTIPLY}


def split_at_commas(text: str) -> list[str]:
    """Split a list that was typed, at the commas outside parentheses."""
    cuts, depth = [-1], 0
    for sign in re.finditer("[(),]", text):
        depth += {"(": 1, ")": -1, ",": 0}[sign[0]]
        cuts += [sign.start()] * (sign[0] == "," and depth <= 0)
    return [text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)])]


class _Reader:
    """Turns each node of Python's syntax tree into steps, and gives the slot of its result."""

    def __init__(self, text: str, facts: tuple[str, ...], loc: Loc) -> None:
        self._text, self._facts, self._loc = text, facts, loc
        self._indent = len(text) - len(text.lstrip())
        self.slots: dict[Step, int] = {}
        self.names: set[str] = set()

    def read(self, may_be_tuple: bool) -> tuple[int, ...]:
        if not 0 < len(self._text.strip()) <= MAX_LENGTH:
            raise refusal(self._loc, f"should be a formula of 1 to {MAX_LENGTH} characters.", "bad_rules")
        if foreign := _FOREIGN.search(self._text):
            raise self._fault_at(*foreign.span(), f"A formula has {_SIGNS}.")
        try:
            root = ast.parse(re.sub(r"\s", " ", self._text.strip()), mode="eval").body
        except SyntaxError as error:
            start = self._indent + min((error.offset or MAX_LENGTH + 1) - 1, len(self._text.strip()) - 1)
            raise self._fault_at(start, start + 1, f"It cannot be read from there: {error.msg}.") from None
        if not (may_be_tuple and isinstance(root, ast.Tuple)):
            return (self._slot(root),)
        if not 1 <= len(root.elts) <= MAX_PARTS or len(split_at_commas(self._text)) > 1:
            raise self._fault(root, f"A tuple has 1 to {MAX_PARTS} parts, in parentheses.")
        return tuple(map(self._slot, root.elts))

    def _slot(self, node: ast.expr) -> int:
        if (number := _constant(node)) is not None:
            return self._step(Op.CONSTANT, number)
        match node:
            case ast.Name(id=name) if name in self._facts:
                self.names.add(name)
                return FACTS.index(name)
            case ast.Name():
                raise self._fault(node, f"The names here are {', '.join([*self._facts, *CONSTANTS])}.")
            case ast.UnaryOp(op=ast.UAdd()):
                return self._slot(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return self._against_zero(Op.SUBTRACT, self._slot(node.operand))
            case ast.UnaryOp(op=ast.Not()):
                return self._against_zero(Op.EQUAL, self._slot(node.operand))
            case ast.BinOp(op=op) if type(op) in _ARITHMETIC:
                return self._step(_ARITHMETIC[type(op)], self._slot(node.left), self._slot(node.right))
            case ast.BinOp(op=ast.FloorDiv() | ast.Mod()):
                if (_constant(node.right) or 0) <= 0:
                    raise self._fault(node.right, "After // or % comes a positive whole number.")
                division = Op.REMAINDER if isinstance(node.op, ast.Mod) else Op.DIVIDE
                return self._step(division, self._slot(node.left), self._slot(node.right))
            case ast.BoolOp(op=ast.And()):
                return reduce(lambda a, b: self._step(Op.IF, a, b, a), map(self._slot, node.values))
            case ast.BoolOp():
                return reduce(lambda a, b: self._step(Op.IF, a, a, b), map(self._slot, node.values))
            case ast.IfExp():
                return self._step(Op.IF, *map(self._slot, (node.test, node.body, node.orelse)))
            case ast.Compare():
                pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                return self._fold(Op.MIN, [self._compare(node, sign, *sides) for sign, sides in pairs])
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(node, name)
            case ast.Tuple():
                raise self._fault(
                    node, "A tuple can only follow `in`, or be the whole of a score or a pickup."
                )
        raise self._fault(node, f"A formula has {_SIGNS}.")

    def _compare(self, whole: ast.expr, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> int:
        if isinstance(sign, ast.Is | ast.IsNot):
            raise self._fault(whole, "Compare with == or !=.")
        a = self._slot(left)
        if not isinstance(sign, ast.In | ast.NotIn):
            listed = [right]
        elif isinstance(right, ast.Tuple) and right.elts and None not in map(_constant, right.elts):
            listed = right.elts
        else:
            raise self._fault(right, "After `in` comes a tuple of constants, such as (J, Q, K).")
        if isinstance(sign, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            sides = (a, self._slot(right))[:: 1 if isinstance(sign, ast.Lt | ast.LtE) else -1]
            return self._step(Op.LESS if isinstance(sign, ast.Lt | ast.Gt) else Op.AT_MOST, *sides)
        equal = self._fold(Op.MAX, [self._step(Op.EQUAL, a, self._slot(each)) for each in listed])
        return equal if isinstance(sign, ast.Eq | ast.In) else self._against_zero(Op.EQUAL, equal)

    def _call(self, node: ast.Call, name: str) -> int:
        can_count = "high" in self._facts
        match name, len(node.args):
            case "abs", 1:
                slot = self._slot(node.args[0])
                return self._step(Op.MAX, slot, self._against_zero(Op.SUBTRACT, slot))
            case (("min" | "max"), count) if count > 1:
                return self._fold(Op[name.upper()], [self._slot(each) for each in node.args])
            case "shown", 1 if can_count:
                self.names.add(name)
                return self._step(Op.SHOWN, self._slot(node.args[0]))
        calls = "abs(x), min(x, y, …), max(x, y, …)" + ", shown(value)" * can_count
        raise self._fault(node, f"The calls here are {calls}.")

    def _step(self, op: Op, *operands: int) -> int:
        return self.slots.setdefault(Step(op, *operands), len(FACTS) + len(self.slots))

    def _against_zero(self, op: Op, slot: int) -> int:
        return self._step(op, self._step(Op.CONSTANT, 0), slot)

    def _fold(self, op: Op, slots: list[int]) -> int:
        return reduce(lambda a, b: self._step(op, a, b), slots)

    def _fault(self, node: ast.expr, advice: str) -> SetupError:
        return self._fault_at(
            self._indent + node.col_offset, self._indent + (node.end_col_offset or 0), advice
        )

    def _fault_at(self, start: int, end: int, advice: str) -> SetupError:
        part = quoted(self._text[start:end])
        return refusal(self._loc, f"cannot have {part} at character {start + 1}. {advice}", "bad_rules")


def _constant(node: ast.expr) -> int | None:
    match node:
        case ast.Constant(value=int(number)):
            return int(number)
        case ast.Name(id=name):
            return CONSTANTS.get(name)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
            return -number
    return None
