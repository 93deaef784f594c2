"""Which columns say who a row is, so that their values stay out of recipes and reports."""

import re

import pyarrow.compute as pc

from core.base.arrays import flags, spread_over
from core.table.cells import text_of
from core.table.column import Column
from core.table.roles import Role

_PERSON = (
    "patiente?|paciente|paziente|subj(ect)?|sujet|participante?|respondent|person(ne|a)?|proband"
    "|student|pupil|[ée]l[èe]ve|[ée]tudiant|child|employee|employé|worker|mitarbeiter|teilnehmer"
    "|customer|cliente?|kunde|user|member|donor|individual|household|volunteer|who"
    "|bệnh nhân|học sinh|пациент|участник|ученик|بیمار"
)
_NAMED_AS_IDENTIFIER = re.compile(
    rf"""(?x) (?i: ^({_PERSON.replace(" ", "[ ]")}) [\W_]* (id|no|nr|num|number|name|code|key)?\.?$
    | ^(first|last|full|family|given|sur|nick|vor|nach)? [\W_]? name$
    | ^(nom|prénom|nombre|apellidos?|nome|(họ[ ](và[ ])?)?tên|име|نام|initials|pid|mrn|ssn)$
    | (^|[\W_]) (id|uuid|e-?mail|phone) ($|[\W_]) )
    | [a-z](Id|ID)$"""
)
_SHAPED_LIKE_AN_IDENTIFIER = (
    r"\pL\PN?\d{3}|^0\d\d"  # P-0417, 007
    r"|^\S+@\S+$"
    r"|^\p{Lu}[\pL'’-]*[\p{Ll}.],? (\pL+\.? )?\p{Lu}[\pL'’-]*[\p{Ll}.]$"  # Ada King, or King, A.
)
_WITH_A_YEAR = r"(^|\D)(19|20)\d\d(\D|$)"
_DATES = Role.WRITTEN_DATE, Role.DATE, Role.PERIOD
_NUMBERINGS = Role.INDEX, Role.LONG_CODE, Role.SERIAL
_CELLS_TRIED, _NEARLY_ALL = 200, 0.8


def identifies_rows(column: Column, name: str, role: Role) -> bool:
    """Tell whether a column holds IDs or names. In doubt it does, as a leak cannot be undone."""
    if role in _NUMBERINGS or _NAMED_AS_IDENTIFIER.search(name.strip()):
        return True
    if role in _DATES or not (role.is_text or role.is_spelled):
        return False
    cells = pc.utf8_trim_whitespace(text_of(column.cells).fill_null(""))
    labels = cells.filter(pc.not_equal(cells, "")).unique()
    tried = labels.take(spread_over(len(labels), _CELLS_TRIED))
    is_shaped = flags(pc.match_substring_regex(tried, _SHAPED_LIKE_AN_IDENTIFIER))
    is_shaped &= ~flags(pc.match_substring_regex(tried, _WITH_A_YEAR))
    are_shaped = is_shaped.any() and is_shaped.mean() >= _NEARLY_ALL
    return bool(are_shaped or len(labels) >= _NEARLY_ALL * len(cells))
