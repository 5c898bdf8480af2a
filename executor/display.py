"""Results as people write them: ``16.65%``, ``0.7 points``, ``$391,035 million``, ``$3.15``."""

from decimal import Context, Decimal
from fractions import Fraction

from crossfoot.grammar.power import magnitude

Value = Fraction | bool | str | tuple[str, ...] | tuple[Fraction, ...]

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}
_SCALE_WORDS: dict[Fraction | int, str] = {
    10**3: " thousand",
    10**5: " lakh",
    10**6: " million",
    10**7: " crore",
    10**9: " billion",
    10**12: " trillion",
}


def is_currency(unit: str | None) -> bool:
    return unit is not None and len(unit) == 3 and unit.isupper()


def display(value: Value, unit: str | None = None, scale: Fraction | None = None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return ", ".join(display(member, unit, scale) for member in value) or "none"
    if unit in ("percent", "points"):
        text = _rounded(value * (scale or 1) * 100, exact_places=3, significant=2)
        if unit == "percent":
            return f"{text}%"
        return f"{text} point" if text in ("1", "-1") else f"{text} points"
    value, word = _in_a_named_scale(value, scale or Fraction(1))
    text = _rounded(abs(value), exact_places=4, significant=3 if is_currency(unit) else 4)
    if is_currency(unit) and not word and len(text.partition(".")[2]) == 1:
        text += "0"
    sign = "-" if value < 0 else ""
    if is_currency(unit):
        return f"{sign}{_SIGNS.get(unit or '', f'{unit} ')}{text}{word}"
    return f"{sign}{text}{word}{f' {unit}' if unit else ''}"


def scale_name(scale: Fraction) -> str:
    """For notes: "millions", "units"."""
    if scale in _SCALE_WORDS:
        return f"{_SCALE_WORDS[scale].strip()}s"
    if scale == Fraction(1, 100):
        return "hundredths"
    return "units" if scale == 1 else f"units of {decimal_text(scale, 6)}"


def decimal_text(number: Fraction, digits: int = 60) -> str:
    """Plain digits that the parser reads back: exact, if the number has no more than `digits`."""
    context = Context(prec=digits)
    quotient = context.divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{quotient.normalize(context):f}"


def _in_a_named_scale(value: Fraction, scale: Fraction) -> tuple[Fraction, str]:
    """Keep the printed scale, unless it has no name or would hide the figure behind zeros."""
    if scale == 1 or (scale in _SCALE_WORDS and not 0 < abs(value) < Fraction(1, 10)):
        return value, _SCALE_WORDS.get(scale, "")
    amount = value * scale
    for named in (10**12, 10**9, 10**6):
        if abs(amount) >= named and scale >= 1000:
            return amount / named, _SCALE_WORDS[named]
    return amount, ""


def _rounded(number: Fraction, exact_places: int, significant: int) -> str:
    """Every place of a short decimal; of any other, two places or `significant` digits."""
    if number and not -9 < magnitude(number) < 21:
        return f"{Decimal(decimal_text(number, 4)).normalize():e}"
    if 10**exact_places % number.denominator == 0:
        places = exact_places
    else:
        places = max(2, significant - 1 - int(magnitude(number) // 1))
    # Halves round away from zero, as they do in reports and spreadsheets.
    whole, part = divmod(int(abs(number) * 10**places + Fraction(1, 2)), 10**places)
    return f"{'-' if number < 0 else ''}{whole:,}.{part:0{places}}".rstrip("0").rstrip(".")
