"""The two decimal marks."""

from typing import Literal

DecimalMark = Literal[".", ","]

OTHER_MARK: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}
