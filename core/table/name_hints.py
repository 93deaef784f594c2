"""What a column's name says of its whole numbers: that they are IDs, classes or amounts."""

import re
from functools import lru_cache

_AMOUNT = re.compile(
    r"""(?x) \b( per|by|each|count|total|sum|mean|avg|pct|percent|share|size|length|lines|coverage
    | gross|revenue|sales|income|cost|price|budget|population|catch|landings|tonnes|kg|mg|ppm
    | influent|effluent|inlet|outlet|removal )\b
    | ^(n|no|nb|num|number|nombre|anzahl)\ . | \ (in|out)$"""
)
_CLASS = re.compile(
    r"""(?x) \b( race|ethnic(ity)?|sex|gender|marital|religion|relig|occupation|occup|nationality
    | (sub)?type|kind|flag|status|(sub)?category|p?class|(sub)?group|grp|cluster|label|species
    | industry|sector|brand|colou?r|season|treatment|trt|condition|arm|block|batch|strat(um|a)
    | region|zone|site|district|county|state|province|country|municipality|town|plot
    | teacher|psu|pair|replicate
    | sexe|sexo|sesso|geschlecht|raza|typ|tipo|catégorie|kategorie|categor[ií]a|statut|classe
    | klasse|clase|groupe|gruppe|grupo|région|región|giới\ tính|loại|nhóm|пол|тип|група|вид
    | جنسیت|نوع|گروه )$
    | ^(type|flag|category|tipo|loại|тип|نوع)\b"""
)
_ID = re.compile(
    r"""(?x) \b( id|ids|uuid|guid|zip|ean\d*|upc|gtin|isbn|sku|fips|(zip|post|postal|bar)\ ?code
    | ident(ifier|ifiant)? )(\ no|\ number|\ \d+)?$
    | ^id(\ |(no|nr|num|number|code|\d+)$)
    | ^(index|idx|row\ ?names|subj(ect)?|participant|respondent|patient|individual)$
    | [a-zäöü]{4}(nr|nummer)$  # Kundennr
    | ^visit\ ?(no|num)$"""
)
_CODE = re.compile(r"\b(code|cod|c[oó]digo|codice|код|کد)\b|^mã |[a-z]{3}code$|\w key$")
_TO_DATE = re.compile(r"\bto date\b")  # sales to date
_GLUED_ID = re.compile(r"[a-z]id$")
_WORD_IN_ID = re.compile(
    r"""(?x) ( ac|lip|hum|flu|liqu|sol|pa|sa|la|ma|val|gr|rap|hybr|o|turb|morb|rig|viv|tim|squ
    | pyram|orch|aph|ranc|luc|tep|plasm|medica|cov|madr|dav|arachn|salmon|cichl|homin
    | chlor|fluor|brom|[ij]od|sulf|ox|cyan|nitr|carb|hydr|pept|glycer|sacchar|iz )id$
    | \b(max|min|high|low|best|last|open|win(ning)?|num|n|foreign|fin|financial|food|semi|over)?
      (a|b|k|m|l|r|d|ar|av|am|sk)id$"""
)
_DATE = re.compile(
    r"""(?x) \b( date|datum|fecha|dob|birth(day|date)|ngày|дата|تاریخ )\b | [a-zäöü]{3}datum$
    | ^( day|dt|when|start|end|due|deadline|expiry|expires|born|died )$
    | ^(last\ |first\ )?( opened|closed|created|updated|modified|started|ended|joined|hired
      | registered|enrolled|admitted|discharged|collected|sampled|ordered|shipped|delivered
      | submitted|completed|resolved|issued|posted|published )$
    | ed\ (at|on)$ | \ dt$"""
)


@lru_cache(maxsize=16)  # one name is asked about many times in a row
def words_of(name: str) -> str:
    """Give `orderID` and `order_id` alike as `order id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def suggests_amounts(name: str) -> bool:
    return bool(_AMOUNT.search(words_of(name)))


def suggests_classes(name: str) -> bool:
    return bool(_CLASS.search(words := words_of(name)) and not _AMOUNT.search(words))


def suggests_dates(name: str) -> bool:
    return bool(_DATE.search(words := words_of(name)) and not _TO_DATE.search(words))


def ends_in_id(name: str) -> bool:
    """Whether it is like `farmid`, and no word like `acid`."""
    return bool(_GLUED_ID.search(words := words_of(name)) and not _WORD_IN_ID.search(words))


def suggests_codes(name: str) -> bool:
    if _ID.search(words := words_of(name)):
        return True
    if _CODE.search(words):
        # Cod is also a fish, and COD the chemical oxygen demand.
        return not (
            words == "cod" or ("COD" in name and not name.isupper()) or suggests_amounts(name)
        )
    return words.endswith("id") and ends_in_id(name)
