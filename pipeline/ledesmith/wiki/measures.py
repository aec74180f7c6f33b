"""Quantities as an article states them. Conversions are left out: they add no fact."""

import re

_NUMBER = re.compile(r"[-−+]?[\d.,]*\d(?:\+?\d*/\d+|e[-+]?\d+)?")
_RANGES = {
    "-": "–", "–": "–", "to": " to ", "to(-)": " to ", "to about": " to about ", "and": " and ",
    "and(-)": " and ", "or": " or ", "by": " by ", "x": " by ", "×": " by ", "+/-": " ± ",
    "±": " ± ", "+": " + ", ",": ", ",
}  # fmt: skip
_SYMBOLS = {
    "C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F", "km2": "km²", "m2": "m²",
    "cm2": "cm²", "m3": "m³", "km3": "km³", "cm3": "cm³", "sqkm": "km²", "sqmi": "sq mi",
    "mi2": "sq mi", "sqft": "sq ft", "ft2": "sq ft", "cuft": "cu ft", "ft3": "cu ft",
    "cuin": "cu in", "cumi": "cu mi", "m3/s": "m³/s", "cuft/s": "cu ft/s", "kph": "km/h",
    "USgal": "US gal", "impgal": "imp gal", "PD/sqmi": "per sq mi", "PD/km2": "per km²",
    "PD/sqkm": "per km²", "um": "µm",
}  # fmt: skip
_WORDS = {
    "acre": "acre", "in": "inch", "mi": "mile", "t": "tonne", "MT": "tonne", "LT": "long ton",
    "ST": "short ton", "oilbbl": "barrel", "nmi": "nautical mile", "kn": "knot", "ha": "hectare",
    "ly": "light-year", "st": "stone",
}  # fmt: skip
_SCALES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}


def group_digits(number: str) -> str:
    match = re.fullmatch(r"([-−+]?)([1-9][0-9]{3,30})(\.\d+)?", number)
    return f"{match[1]}{int(match[2]):,}{match[3] or ''}" if match else number


def _unit(code: str, plural: bool) -> str:
    scaled = re.fullmatch(r"(e\d+)(\D.*)", code)
    if scaled and scaled[1] in _SCALES:
        return f"{_SCALES[scaled[1]]} {_unit(scaled[2], plural=True)}"
    if word := _WORDS.get(code):
        return word + ({"inch": "es", "stone": ""}.get(word, "s") if plural else "")
    return _SYMBOLS.get(code, code)


def convert(arguments: list[str], adjective: str) -> str | None:
    """`12|km|mi` is 12 km, `64|to|81|mm` is 64 to 81 mm, and `6|ft|2|in|m` is 6 ft 2 inches."""
    if len(arguments) < 2:
        return None
    amount, rest = group_digits(arguments[0]), arguments[1:]
    while len(rest) > 2 and rest[0] in _RANGES:
        amount, rest = amount + _RANGES[rest[0]] + group_digits(rest[1]), rest[2:]
    as_adjective = adjective in ("on", "yes", "y", "mid")
    joiner = "-" if as_adjective and rest[0] in _WORDS else " "
    text = amount + joiner + _unit(rest[0], plural=amount != "1" and not as_adjective)
    # A number after the unit is a second part if a unit follows it, else a count of decimals.
    if len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and rest[2].isalpha():
        return f"{text} {rest[1]} {_unit(rest[2], plural=rest[1] != '1')}"
    return text + rest[-1] if adjective == "mid" and rest[-1].startswith("-") else text


def coordinates(arguments: list[str]) -> str | None:
    parts = [part for part in arguments if ":" not in part]
    if len(parts) == 2:
        return f"{parts[0]}°, {parts[1]}°"
    if len(parts) not in (4, 6, 8):
        return None
    halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return " ".join(
        "".join(map("".join, zip(half[:-1], "°′″", strict=False))) + half[-1] for half in halves
    )
