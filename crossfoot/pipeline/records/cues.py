"""Words that name an operation outright.

The frame chooses a task without seeing the table, and has room for one condition. Where such a
word is linked to no column or value, it corrects the task, and the program must then do as it says.
"""

from collections.abc import Collection, Iterator, Sequence

from crossfoot.document.model import Figure
from crossfoot.pipeline.records.mentions import Said
from crossfoot.pipeline.records.nature import ACTUAL, ADDING, ADVERSE, FAVOURABLE, LEFT, PLANS
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Manner, Move, Task, Within
from crossfoot.question.words import stems

AVERAGING = stems("average avg mean")
MEDIAN = stems("median")
HIGH = stems("max maximum highest largest biggest greatest most longest")
LOW = stems("min minimum lowest smallest least fewest shortest")
COMMON = stems("common frequent frequently often popular")
DISTINCT = stems("distinct unique")
ORDINALS = stems("second third fourth fifth 2nd 3rd 4th 5th")
BEYOND_REACH = stems(
    "deviation std range spread weighted correlation percentile quartile missing blank empty null "
    "duplicate duplicated cumulative contain start starts end ends letter"
)
"""What no step does. To answer without it would be to answer another question."""
NAMED = AVERAGING | MEDIAN | HIGH | LOW | COMMON | DISTINCT | stems("single individual")

_MORE = stems("above over more greater higher larger bigger longer older exceed exceeding excess")
_LESS = stems("below under less fewer lower smaller shorter younger")
_INCLUDING = {"least": "at_least", "most": "at_most"}
_LINKING = frozenset({"than", "of", "the", "to", "or", "equal"})
_COMPARING = stems("vs versus against compared ratio difference differ diff minus per gap subtract")
_COMPARING |= stems("var deviation delta overrun overshoot short net") | {"than", "from", "between"}
_MOVING = stems("change growth increase decrease")
_SPLITTING = stems("per breakdown break split list wise group") | {"by", "each", "every"}
AUXILIARIES = frozenset({"is", "are", "was", "were", "do", "does", "did", "has", "have"})
_ASKS_WHICH = frozenset({"who", "whom", "whose", "which", "where", "when", "nam"})
_DONE_BY = (
    (AVERAGING, {"average", "average_by"}),
    (MEDIAN, {"median"}),
    (HIGH, {"max", "argmax", "top", "largest", "arglargest", "last"}),
    (LOW, {"min", "argmin", "bottom", "smallest", "argsmallest"}),
    (DISTINCT, {"distinct", "count_by"}),
    (ORDINALS, {"top", "bottom", "largest", "smallest", "arglargest", "argsmallest"}),
    (stems("share proportion fraction"), {"divide"}),
    (BEYOND_REACH, set[str]()),
)


def comparison(said: Said, figure: Figure) -> tuple[str | None, set[int]]:
    """The operation that the words beside a figure name, if they name one, and those words."""
    own, words = said.within(figure.start, figure.end), said.words
    if not own:
        return None, set()
    start = min(own) - 1
    while start > 0 and words[start].stem in _LINKING:
        start -= 1
    before = [word.stem for word in words[max(start - 1, 0) : min(own)]] if start >= 0 else []
    head, taken = words[start].stem if start >= 0 else "", set(range(max(start, 0), min(own)))
    joint, tail = [*(word.stem for word in words[max(own) + 1 : max(own) + 3]), "", ""][:2]
    if joint in ("or", "and") and tail in _MORE | _LESS and head not in _MORE | _LESS:
        return "at_least" if tail in _MORE else "at_most", {max(own) + 1, max(own) + 2}
    if head in _INCLUDING and before[0] == "at":
        return _INCLUDING[head], taken
    if head in _MORE | _LESS:
        if before[0] in ("no", "not"):
            return "at_most" if head in _MORE else "at_least", taken | {start - 1}
        names = ("at_least", "at_most") if "equal" in before else ("above", "below")
        return names[head in _LESS], taken
    if head == "between":
        return "at_least", taken
    if head == "and" and any(word.stem == "between" for word in words[max(start - 4, 0) : start]):
        return "at_most", taken
    return ("keep", taken) if head in ("exactly", "equal") or "equal" in before else (None, set())


def corrected(said: Said, free: Collection[str], *, has_number: bool, has_noun: bool) -> Task:
    """`free` are the stems of the words that are linked to nothing."""
    task = said.frame.task

    def has(wanted: frozenset[str]) -> bool:
        return not wanted.isdisjoint(free)

    is_ranked, opening = has(HIGH) != has(LOW), [word.stem for word in said.words[:2]]
    if is_ranked and not (said.frame.figures or task.join or task.move):
        task = task._replace(lean=Lean.HIGH if has(HIGH) else Lean.LOW)
    if opening[0] in AUXILIARIES and opening[1:] not in (["you"], ["we"]) and "or" not in free:
        task = task._replace(answer=Answer.TRUTH)
    if opening == ["how", "many"] and task.answer is not Answer.LIST:
        task = task._replace(answer=Answer.NUMBER, manner=Manner.COUNTED)
    is_listed = opening[0] == "list" or opening == ["what", "are"]
    if is_listed and task.gather is Gather.DISTINCT and not has(stems("number count")):
        task = task._replace(answer=Answer.LABEL, gather=Gather.LABELS, manner=Manner.PLAIN)
    sides = [word.stem for word in said.words if word.stem in ACTUAL | PLANS]
    if has(frozenset({"minus", "less"})) and "than" not in free and len(sides) > 1:
        task = task._replace(lean=Lean.HIGH if sides[0] in ACTUAL else Lean.LOW)
    if has(LEFT) and said.has(PLANS) and not (task.join or task.move or said.frame.excluded):
        task = task._replace(join=Join.DIFFERENCE)
    task = _unsupported_dropped(task, said, free)
    if task.answer is Answer.TRUTH:
        return task._replace(gather=Gather.NONE, across=Across.NOTHING)
    if task.answer is Answer.NUMBER and task.gather in (Gather.NONE, Gather.SUM) and not task.join:
        for wanted, gather in ((MEDIAN, Gather.MEDIAN), (AVERAGING, Gather.AVERAGE)):
            task = task._replace(gather=gather) if has(wanted) and not task.move else task
        if is_ranked and has_number and not task.gather and not task.move:
            task = task._replace(gather=Gather.EXTREME)
    if is_ranked and has(COMMON) and task.gather not in (Gather.TOP, Gather.TOP_SUM):
        task = task._replace(answer=Answer.LABEL, gather=Gather.WHICH)
    if is_ranked and has(COMMON):
        task = task._replace(within=Within.COUNT)
    elif task.answer is Answer.LABEL and has_number and not (has_noun or has(_ASKS_WHICH)):
        # "The three highest fees" are figures.
        figures = {Gather.WHICH: Gather.EXTREME, Gather.TOP: Gather.TOP_SUM}
        if task.gather in figures and task.across is Across.MEMBERS:
            task = task._replace(answer=Answer.NUMBER, gather=figures[task.gather])
    return _by_rank(_coherent(task), said, has(ADDING))


def _unsupported_dropped(task: Task, said: Said, free: Collection[str]) -> Task:
    """A column may be called "Change" or "Budget", and the frame have taken that for the task."""
    own, is_ranked = frozenset(free), not (HIGH | LOW | _ASKS_WHICH).isdisjoint(free)
    is_apart = own & (_COMPARING | _MORE | _LESS | LEFT | ADVERSE | FAVOURABLE)
    is_doubted = task.manner is Manner.COUNTED or said.has(PLANS | stems("variance"))
    is_doubted = is_doubted and not (said.has(PLANS) and said.has(ACTUAL | stems("variance")))
    if task.join in (Join.RATIO, Join.DIFFERENCE) and is_doubted and not is_apart:
        task = task._replace(join=Join.ONE)
    if said.has(_MOVING) and not own & _MOVING and len(said.frame.question.periods) < 2:
        task = task._replace(move=Move.LEVEL)
    if (
        task.move
        and task.across is Across.PERIODS
        and task.gather is Gather.WHICH
        and not is_ranked
    ):
        task = task._replace(answer=Answer.NUMBER, across=Across.NOTHING, gather=Gather.NONE)
    is_unsplit = "all" in own or not said.frame.said(Role.NOUN)
    if (
        task.gather is Gather.EACH
        and task.across is Across.MEMBERS
        and is_unsplit
        and not own & _SPLITTING
    ):
        task = task._replace(answer=Answer.NUMBER, gather=Gather.NONE)
    return task


def _coherent(task: Task) -> Task:
    """The frame's choices are made one by one, and the kind of answer may not fit the rest."""
    if task.gather in (Gather.COUNT, Gather.DISTINCT) and task.answer is Answer.LABEL:
        return task._replace(answer=Answer.NUMBER)
    if task.gather is Gather.WHICH and task.answer is Answer.NUMBER:
        return task._replace(gather=Gather.EXTREME)
    if task.gather is Gather.EXTREME and task.answer is Answer.LABEL:
        return task._replace(gather=Gather.WHICH)
    return task


def _by_rank(task: Task, said: Said, is_added: bool) -> Task:
    """ "The third" is one, and "the three" are several."""
    ranks = [stems(text) for text in said.frame.texts(Role.RANK)]
    if not said.frame.rank:
        return task
    is_nth = any(stem.endswith(("nd", "rd", "th")) for rank in ranks for stem in rank)
    one, several = (Gather.WHICH, Gather.EXTREME), (Gather.TOP, Gather.TOP_SUM)
    swaps = dict(zip(*((several, one) if is_nth and not is_added else (one, several)), strict=True))
    return task._replace(gather=swaps.get(task.gather, task.gather))


def undone(
    free: Sequence[tuple[str, str]], operations: Collection[str], task: Task
) -> Iterator[str]:
    """Of the stems and their words, the words that name an operation which is not among these."""
    for wanted, doing in _DONE_BY:
        # What is "most under budget" is the least.
        is_turned = wanted in (HIGH, LOW) and (task.join or task.move)
        if not is_turned and doing.isdisjoint(operations):
            yield from (word for stem, word in free if stem in wanted)
