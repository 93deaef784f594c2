"""Names that SPSS and Stata accept."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from core.table.codebook import Program

_RESERVED = {
    Program.SPSS: re.compile("all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE),
    Program.STATA: re.compile(
        "_all|_b|byte|_coef|_cons|double|float|if|in|int|long|_n|_N|_pi|_pred|_rc|_se|_skip"
        r"|str[\dL].*|using|with"
    ),
}
_SIGNS = {Program.SPSS: "_.@#$", Program.STATA: "_"}  # allowed besides letters and digits
_SPSS_BYTES, _STATA_LETTERS = 64, 32


def legal_names(names: Sequence[str], program: Program) -> list[str]:
    """Change only the names that need it. Of twins, the first keeps its name."""
    key = str.casefold if program is Program.SPSS else str
    stems = [_legal(name, program) for name in names]
    untouched = {key(name) for name, stem in zip(names, stems, strict=True) if name == stem}
    legal, taken, uses = [], set[str](), Counter[str]()
    for name, stem in zip(names, stems, strict=True):
        candidate = stem
        while key(candidate) in taken or (candidate != name and key(candidate) in untouched):
            uses[stem] += 1
            candidate = _fitted(stem, f"_{uses[stem] + 1}", program)
        taken.add(key(candidate))
        legal.append(candidate)
    return legal


def cut_to_bytes(text: str, limit: int) -> str:
    return text.encode()[:limit].decode(errors="ignore")


def _legal(name: str, program: Program) -> str:
    def is_allowed(letter: str) -> bool:
        is_mark = unicodedata.category(letter).startswith("M")  # as the vowels of Hindi and Thai
        return letter.isalpha() or letter.isdecimal() or is_mark or letter in _SIGNS[program]

    name = "_".join("".join(letter if is_allowed(letter) else " " for letter in name).split())
    starts_well = name[:1].isalpha() or (program is Program.STATA and name.startswith("_"))
    if not starts_well or _RESERVED[program].fullmatch(name):
        name = f"v_{name}"
    return _fitted(name, "", program)


def _fitted(stem: str, ending: str, program: Program) -> str:
    if program is Program.SPSS:  # where a point at the end would close a command
        return cut_to_bytes(stem, _SPSS_BYTES - len(ending)).rstrip(".") + ending
    return stem[: _STATA_LETTERS - len(ending)] + ending
