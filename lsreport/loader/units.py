"""Telling a unit from a word, and taking it out of a header."""

import re
from functools import lru_cache

CURRENCY = r"(?:US|R|A|C|NZ|HK|MX|S)?\$|[€£¥₹₽₩₺₱₫₦]|Rp\.?|Rs\.?|S/\.?|USD|EUR|GBP|CHF|SEK|kr\.?"
_BASES = "m g s N V A Ω ohm Hz Pa J W L l mol M eV T F C H Wh bar cal"
_PREFIXED = {
    prefix + base
    for prefix in ("", "p", "n", "µ", "μ", "u", "m", "c", "d", "h", "k", "M", "G")
    for base in _BASES.split()
}
_OTHERS = """% ‰ ° º °C °F ºC ºF ℃ K Å Ohm ohms Ohms deg degrees rad min mins h hr hrs sec secs seg seconds minutes
    hours day days week weeks month months yr yrs year years in inch inches ft feet yd mi miles lb lbs oz mph rpm
    psi atm mmHg torr ppm ppb dB lux lx Kg cc AU a.u. au meters metres grams volts amps newtons units Nm gr Mpc pc $
    € £ ¥ ₽ ₹ kr kr. zł Kč USD EUR GBP SEK руб руб. р. м см мм км кг г мг с мс мин ч Н В мВ А мА Ом Па кПа Дж Вт Гц
    л мл мкг мкл моль ммоль нм мкм кН мкА кОм шт шт. detik menit jam"""
_UNITS = _PREFIXED | set(_OTHERS.split())


def is_unit(text: str) -> bool:
    """Whether it is made of known units: cm, m/s², mol L-1."""
    text = text.strip().removeprefix("1/")
    factors = [re.sub(r"(?<=\D)(\^?[-−⁻]?[1-4¹²³⁴])$", "", factor) for factor in re.split(r"[/·*⋅ ]+", text)]
    return all(factor in _UNITS for factor in factors)


def bracketed(text: str) -> str | None:
    """What stands inside, if the whole text is in brackets."""
    text = text.strip()
    return text[1:-1].strip() if text[:1] + text[-1:] in ("()", "[]") else None


@lru_cache(maxsize=1024)
def split_unit(header: str) -> tuple[str, str]:
    """The name and unit of "Load (N)", "Load [N]", "Load, N", "Load / N" or "Load in N"."""
    header = " ".join(header.split())
    if found := re.fullmatch(r"(.*?[^ ,])(,? ?)[(\[]((?:[^()\[\]]|\([^()]*\))+)[)\]]", header):
        name, gap, inside = found[1], found[2], re.sub(r"^(in|en|em) ", "", found[3].strip())
        # Brackets also hold arguments and remarks: ln(T), Load (second try).
        is_function = name.casefold() in ("ln", "log", "log10", "lg", "sqrt", "√", "sin", "cos", "tan", "exp", "1/")
        looks_like_unit = bool(gap) and len(inside) <= 14 and (inside.count(" ") < 2) and not inside.isdecimal()
        if not is_function and (is_unit(inside) or looks_like_unit):
            return name, inside
    for separator in (", ", " / ", " in ", " en ", "_", " ", "/"):
        name, _, rest = header.partition(separator) if separator == "/" else header.rpartition(separator)
        # One letter after a space or a bar is as likely a symbol: "Sample A", "V/I".
        sure = len(rest) > 1 or not rest.isalpha() or separator in (", ", " / ", " in ") or rest == "s"
        if (
            name
            and name != "1"
            and sure
            and is_unit(rest)
            and not (rest.isalpha() and len(rest) > 3 and separator == " ")
        ):
            return name.strip(), rest.strip()
    return header, ""
