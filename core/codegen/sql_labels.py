"""Testing a database's column for a label, whatever type its import has given the column."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import pyarrow as pa

from core.codegen.cells import NUMBER
from core.codegen.sql_engines import Engine
from core.table.labels import MIDNIGHT, NO_DIGITS, PLAIN_NUMBER, Details, keys_of

_TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "on"), "TRUE")
_TRUTHS |= dict.fromkeys(("false", "f", "no", "n", "off"), "FALSE")
_TIMES = "", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"
_NAMED_MONTHS = "%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%d-%B-%Y", "%B-%d-%Y"
_Reading = Callable[[str], str]  # gives the typed value in SQL, or raises


def label_tests(name: str, labels: Sequence[str], details: Details, engine: Engine) -> list[str]:
    """Give a test for each label. If a type would merge two of them, the column must be text."""
    text = f"TRIM(COALESCE(CAST({name} AS {engine.text}), ''))"
    keys = dict(
        zip(labels, keys_of(pa.array(labels, pa.string()), details).to_pylist(), strict=True)
    )
    words = {label: key for label, key in keys.items() if label}
    if "zeros" not in details and all(re.fullmatch(PLAIN_NUMBER, label) for label in words):
        number = f"CASE WHEN {engine.test(text, f'^{NUMBER}$')} THEN {engine.as_double(text)} END"
        return [f"{number} = {float(label)!r}" if label else f"{text} = ''" for label in labels]
    typed = {label: list[str]() for label in keys}
    owners = dict[str, str]()
    for values in _typed_values(list(words), engine):
        pairs = set(zip(values, words.values(), strict=True))
        if len(pairs) > len(set(values)):
            text = f"TRIM(COALESCE({engine.only_text(name)}, ''))"
        # Where 01/02 and 02/01 are both labels, only the engine's first reading can hold.
        elif all(owners.get(value, key) == key for value, key in pairs):
            owners.update(pairs)
            for label, value in zip(words, values, strict=True):
                typed[label].append(f"CAST({value} AS {engine.text})")

    def test(label: str) -> str:
        if re.fullmatch(PLAIN_NUMBER, label) and "zeros" not in details:
            is_number = engine.test(text, f"^{NUMBER}$")
            return f"CASE WHEN {is_number} THEN {engine.as_double(text)} END = {float(label)!r}"
        cell, wanted = text, engine.literal(label.removesuffix(MIDNIGHT))
        if re.fullmatch(PLAIN_NUMBER, label):
            cell, wanted = engine.without(text, NO_DIGITS), engine.literal(keys[label])
        elif typed[label]:
            cell = f"REPLACE({text}, '{MIDNIGHT}', '')"
        same = f"{cell} = {wanted}" if "case" in details else f"LOWER({cell}) = LOWER({wanted})"
        return f"({same} OR {text} IN ({', '.join(typed[label])}))" if typed[label] else same

    return list(map(test, labels))


def _typed_values(labels: Sequence[str], engine: Engine) -> Iterator[list[str]]:
    """Give each way in which an import could type all these labels, the likeliest first."""
    days = (day + time for day in (*engine.date_formats, *_NAMED_MONTHS) for time in _TIMES)
    readings: list[_Reading] = [
        lambda label: _TRUTHS[label.lower()],
        lambda label: engine.as_double(f"'{float(label)!r}'"),
        partial(_time_of_day, engine),
        partial(_moment, engine, None),
        *(partial(_moment, engine, spelling) for spelling in days),
    ]
    seen = []
    for reading in readings:
        with suppress(KeyError, ValueError):
            if (values := list(map(reading, labels))) not in seen:
                seen.append(values)
                yield values


def _time_of_day(engine: Engine, label: str) -> str:
    if not re.fullmatch(r"\d\d?:\d\d?(:\d\d?(\.\d+)?)?", label):
        raise ValueError
    clock = datetime.strptime(label, _TIMES[label.count(":") + ("." in label)].strip()).time()
    return f"CAST('{clock}' AS {engine.time})"


def _moment(engine: Engine, spelling: str | None, label: str) -> str:
    if spelling is None and label[4:5] == "-":
        moment = datetime.fromisoformat(label)
    else:
        dashed = re.sub(r"^(\w+)[-/. ](\w+)(?:[-/. ]|, )(\d+)", r"\1-\2-\3", label)
        moment = datetime.strptime(dashed, spelling or "%Y-%m-%d")
    if moment.tzinfo:
        return f"CAST('{moment}' AS {engine.zoned})"
    return f"CAST('{moment}' AS {'TIMESTAMP' if ':' in label else 'DATE'})"
