"""Read a whole answer: "P(win) = 6/38 = 3/19", "3 to 2 against", or a value from Python."""

import re
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from zeclib.answers.arithmetic import Calculator
from zeclib.answers.doubts import FrozenReader, Reader
from zeclib.answers.equality import check_has_value
from zeclib.answers.grammar import parse
from zeclib.answers.limits import NoValue, TooLarge, UnknownName, Unreadable
from zeclib.answers.objects import tree_of
from zeclib.answers.plain import GREEK, in_plain
from zeclib.answers.symbolic import to_sympy
from zeclib.answers.tokens import FUNCTIONS, OPERATION_WORDS, spelling, unknown_name
from zeclib.answers.tree import Letter, Tree, letters, substitute
from zeclib.answers.words import without_words

AUTHOR = Reader(author=True)
FROZEN: Reader = FrozenReader(author=True)

_MAX_SIDES = 6
_LABEL = re.compile(r"|[^\W\d_][\w {}']*(?:[(\[].*[)\]])?")
_SHORT_LABEL = re.compile(r"[A-Za-z](?:_?\d)?")
_NAMED = re.compile(r"(?:Pr?|E|Var) ?[(\[][^,;]*[)\]]")
_SHRUG = re.compile(r"(?i)idk|ans|nan|no|yes|ok|why|eh|um|hm+")
# Ways to say one number twice: "6/38 -> 3/19", "3/19 or 16%", "3/19 (about 0.16)".
_THAT_IS = re.compile(
    r"(?i) ?(?:[-=]+>|[→⇒⟹]) ?"
    r"|(?<=[\d%)]),? (?:or|(?:which|that) is|is|i\.e\.|so|thus|hence|therefore|∴) "
)
_ROUGHLY = re.compile(r"(?i)(?<=[\d%]),? (?=about |approx|roughly )")
_FRACTION, _DECIMAL = r"-?\d+/\d+", r"(?:about |[=~] ?)?-?(?:[\d.,]+ ?%|\d*[.,]\d{2,})"
_RESTATED = re.compile(rf"({_FRACTION}|{_DECIMAL}) \(({_DECIMAL})\)|({_DECIMAL}) \(({_FRACTION})\)")
_DIRECTION = re.compile(r"(?i),? (?:(against)|in favou?r|for|(?:odds[- ])?on)$")


def read(
    text: str,
    values: Mapping[str, object] | None = None,
    *,
    symbols: Iterable[object] | None = None,
) -> sympy.Expr:
    """Return the sympy value of an author's expression, with `values` put in for its letters.

    The `text` is in the grammar that `judge` reads. Up to three letters in a row are a product,
    like `npq`, unless `values` or `symbols` has that name. A longer word is one name. Text with no
    clear meaning raises `Unreadable`.

    >>> from zeclib.answers import read
    >>> read("(s-1)/(rs-2)", {"r": 10, "s": 4})
    3/38
    """
    return read_by(AUTHOR, text, values or {}, symbols)


def read_by(
    author: Reader, text: str, values: Mapping[str, object], symbols: Iterable[object] | None
) -> sympy.Expr:
    """Work out an expression as `read` does, for that sort of author."""
    given = {str(name): stated(value, ()) for name, value in values.items()}
    tree = substitute(stated(text, {*given, *names_in(symbols)}, author=author), given)
    check_has_value(tree)
    return to_sympy(tree)


def is_tame(formula: sympy.Expr) -> bool:
    """Whether numbers of about 100 can be put in for its letters without a wait."""
    try:
        tree = tree_of(formula)
        sizes = {name: Fraction(97 + 3 * at) for at, name in enumerate(sorted(letters(tree)))}
        Calculator().value(tree, sizes)
    except Unreadable as error:
        return isinstance(error, NoValue) and not isinstance(error, TooLarge)
    return True


def names_in(symbols: Iterable[object] | None) -> set[str]:
    listed = re.split(r"[,\s]+", symbols) if isinstance(symbols, str) else map(str, symbols or ())
    return {name for name in listed if spelling(name)}


def stated(
    answer: Any, names: Collection[str], *, odds: bool = False, author: Reader = AUTHOR
) -> Tree:
    """An author's answer, which may bring in names of its own."""
    if not isinstance(answer, str):
        return tree_of(answer)
    return _side(_split(in_plain(answer, author))[-1], names, author, odds)


def typed_sides(answer: Any, names: Collection[str], reader: Reader, odds: bool) -> list[Tree]:
    """A learner's answer: a tree for each side of its equals signs, without any label."""
    if not isinstance(answer, str):
        return [_in_names(tree_of(answer), names)]
    answer = re.sub(r"^(Pr?\([^()]*\)) ?:", r"\1 =", answer)
    answer = _ROUGHLY.sub(" = ", _THAT_IS.sub(" = ", answer))
    if twice := _RESTATED.fullmatch(answer):
        answer = " = ".join(side.lstrip("= ") for side in twice.groups() if side)
    if re.fullmatch("50 ?[-/] ?50", answer):  # Nobody who says this means 0 or 1.
        answer = "50 to 50"
    texts = _split(answer)
    sides: list[Tree] = []
    for at, text in enumerate(texts, 1):
        last = at == len(texts)
        if _NAMED.fullmatch(text) if sides else not last and _LABEL.fullmatch(text):
            continue
        try:
            sides.append(_side(text, names, reader, odds))
        except UnknownName:
            # Before any number it is a label, such as 1 - P(lose). After one, only p is.
            if not _SHORT_LABEL.fullmatch(text) if sides else last:
                raise
    return sides


def split_direction(answer: Any) -> tuple[Any, str | None]:
    """Plain odds without their last words, and whether those say "against" or "in favour"."""
    if isinstance(answer, str) and (match := _DIRECTION.search(answer)):
        return answer[: match.start()], "against" if match[1] else "in favour"
    return answer, None


def _split(text: str) -> list[str]:
    """The sides of the equals signs, leaving alone the one in P(X = 2)."""
    sides, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if char == "=" and depth == 0:
            sides.append("")
        else:
            sides[-1] += char
    if len(sides) > _MAX_SIDES:
        raise Unreadable("That is a lot of working. Give just the last step or two.")
    return [side.strip() for side in sides]


def _side(text: str, names: Collection[str], reader: Reader, odds: bool) -> Tree:
    text = without_words(text, names, reader)
    if odds:
        text = re.sub(r"(?i)^even(?:s| money| odds)?$", "1 to 1", text)
        dashed = r"(\d+)-(?:to-)?(\d+)" if reader.is_frozen else r"([\d.,]+) ?- ?(?:to-)?([\d.,]+)"
        text = re.sub(f"(?i)^{dashed}$", r"\1 to \2", text)  # A bookmaker's 3-2.
    elif re.fullmatch(r"-?\d+-\d+/\d+", text) and reader.takes("hyphen in a mixed number", False):
        text = " ".join(text.rsplit("-", 1))
    text = re.sub(  # A column of two, typed on one line.
        r"(?<![\w)] )(?<![\w)])\(\d+,\d+\)",
        lambda pair: "C" * reader.takes("choose", False) + pair[0],
        text,
    )
    if _is_words(text, names):
        raise unknown_name(text, names)
    return parse(text, names, reader)


def _is_words(text: str, names: Collection[str]) -> bool:
    """Whether this is "no idea", which must not pass for a product even of allowed letters."""
    if not re.fullmatch(r"(?:[^\W\d_]|[ '])+", text):
        return False
    known = {word.lower() for word in (*names, *GREEK.values(), *FUNCTIONS, *OPERATION_WORDS)}
    words = [word for word in text.lower().split() if word not in known]
    return any(
        _SHRUG.fullmatch(word) or (len(word) > 3 and re.search("[aeiou]", word)) for word in words
    )


def _in_names(tree: Tree, names: Collection[str]) -> Tree:
    """A sympy formula with its symbols matched by name to the question's."""
    known = {spelling(name): Letter(name) for name in sorted(names)}
    for name in sorted(letters(tree)):
        if spelling(name) not in known:
            raise unknown_name(name, names)
    return substitute(tree, {name: known[spelling(name)] for name in letters(tree)})
