"""Which columns of a table of features are its samples: as the user says, or as they look."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from core.base.arrays import Floats, consecutive_runs, spaced_indices
from core.base.messages import Refusal, error, excerpt, truncated_list
from core.table.name_hints import words_of
from core.table.names import find_name, folded, unique_names
from core.table.table import Table

_ALL_COLUMNS, _THROUGH, _EXCEPT = "*", "..", "!"
_ROWS_JUDGED = 200
_FEWEST_TO_TELL = 5  # with fewer rows, a sample may pass for a numbering or a sum by chance
_ENDS_TRIED = 4  # summaries stand before or after their samples
_ROWS_OF_AN_OMICS_TABLE = 50
_NAMES_GLANCED_AT = 10
# In logs, features differ several times as much as samples do, or as a feature's own values.
_CLEARLY_MORE = 2
MOST_SAMPLES_GUESSED = 5000  # a wider table has its features in columns
SUMMARY = re.compile(
    r"\b(mean|average|avg|median|sum|total|min|max|minimum|maximum|sd|std|stdev|sem|rsd|cv)\b"
)
_EXTREMES = {"max": np.fmax, "min": np.fmin}  # and first names
_AMOUNT = re.compile(r"\b\d+ (min|ppm)\b")  # a sample's time or dose
# Programs name a sample by its raw file, in which no word describes, not even the `mz` of `.mzML`.
_RAW_FILE = re.compile(r".*\b(mz ?(x?ml|data)|wiff|cdf)\b")
_DESCRIBES = re.compile(
    r"""(?x) \b( m\ z | mz(med|min|max)? | mass | mw | (mol|molecular)\ (weight|wt) | ppm | da
    | rt(med|min|max)? | retention | ret\ time | ri | ccs | mobility | drift | charge
    | ids? | index | entrez\w* | pubchem | cid | taxid | chr | chrom\w* | start | end | strand
    | length | width | gc\ content | n?peaks | peptides | psms? | coverage | score | fill | s\ n
    | [pq]\ ?val(ue)?s? | p\ ?adj | fdr | fold | (log\d*\ ?)?fc | log2\ ?fold\w* | anova )\b
    | ^(no|nr|num|number|row|time|z|p|n)$ | \bnumber\ of\b"""
)
# Programs give several measures for each sample. The one that people analyse comes first.
_MEASURES = tuple(
    re.compile(rf"^{measure} .|. {measure}$")
    for measure in (
        "(max ?)?lfq intensity",
        "reporter intensity corrected",
        "(peak )?area",
        "abundances?",
        "(peak )?height",
        "intensity",
        "quantity",
    )
)
_NAMES_FEATURES = re.compile(
    r"\b(m z|mz\w*|rt|retention|gene\w*|proteins?|peptides?|metabolites?|compounds?|features?"
    r"|lipids?|probes?|transcripts?|otu|asv|taxon)\b"
)
_NAMES_SAMPLES = re.compile(r"\b(samples?|patients?|subjects?)\b")
_NO_SUCH_SAMPLES = error(
    "{pattern} names no column of numbers in {file}. Give the samples as a pattern with * and ?, "
    "or as FIRST..LAST. The columns are: {names}."
).with_option("samples")
NO_SAMPLES = error("No column is left as a sample. Choose at least one.").with_option("samples")


def visible_columns(table: Table) -> list[int]:
    return list(np.flatnonzero(~table.columns.where(lambda column: column.is_hidden)).tolist())


def chosen_samples(table: Table, patterns: Sequence[str]) -> list[int]:
    """Follow names, patterns and ranges. One that starts with `!` takes columns away."""
    names, shown = unique_names(table.names), visible_columns(table)
    with_numbers = {p for p in shown if table.columns.counts[p]}
    added, removed = set[int](), set[int]()
    for pattern in patterns:
        if pattern.startswith(_EXCEPT) and pattern not in names:
            removed.update(_named(pattern.removeprefix(_EXCEPT), names))
            continue
        found = shown[1:] if pattern == _ALL_COLUMNS else _named(pattern, names)
        if with_numbers.isdisjoint(found):
            listed = truncated_list([excerpt(name) for name in names], 12)
            file = table.source.origin.name
            raise Refusal(
                _NO_SUCH_SAMPLES.with_values(pattern=excerpt(pattern), file=file, names=listed)
            )
        added.update(with_numbers.intersection(found))
    if not (samples := sorted((added or set(_likely_samples(table))) - removed)):
        raise Refusal(NO_SAMPLES)
    return samples


def patterns_for(table: Table, samples: Sequence[int]) -> tuple[str, ...]:
    """Write a choice as a range, less the columns of numbers in it that are no samples."""
    names, first, last = unique_names(table.names), samples[0], samples[-1]
    others = sorted(set(range(first, last)).difference(samples))
    span = names[first] if first == last else names[first] + _THROUGH + names[last]
    return span, *(_EXCEPT + names[p] for p in others if table.columns.counts[p])


def patterns_for_other_files(table: Table, samples: Sequence[int]) -> tuple[str, ...]:
    """Write the user's choice without the samples' names, which the next file will not have."""
    given, names = table.source.options.samples, unique_names(table.names)
    if all(pattern.startswith(_EXCEPT) or re.search(r"[*?]", pattern) for pattern in given):
        return given
    others = sorted(set(visible_columns(table)[1:]).difference(samples))
    return _ALL_COLUMNS, *(_EXCEPT + names[p] for p in others if table.columns.counts[p])


def _matches(text: str, pattern: str) -> bool:
    """Only `*` and `?` are special, as names often have brackets."""
    return fnmatchcase(folded(text), folded(pattern).replace("[", "[[]"))


def _named(pattern: str, names: Sequence[str]) -> Sequence[int]:
    if found := find_name(pattern, names):
        return found
    for cut in re.finditer(f"(?={re.escape(_THROUGH)})", pattern):  # a name may hold dots too
        first, last = pattern[: cut.start()], pattern[cut.start() + len(_THROUGH) :]
        if (starts := find_name(first, names)) and (stops := find_name(last, names)):
            low, high = sorted((starts[0], stops[0]))
            return range(low, high + 1)
    return [position for position, name in enumerate(names) if _matches(name, pattern)]


def _likely_samples(table: Table) -> list[int]:
    """Leave out text, and the numbers whose name, place or values say that they describe."""
    shown = visible_columns(table)[1:]
    if not (counts := [count for p in shown if (count := table.columns.counts[p])]):
        return shown
    usual = np.median(counts)
    numeric = [p for p in shown if table.columns.is_numeric[p] or table.columns.counts[p] >= usual]
    words = {p: words_of(table.names[p]) for p in shown}
    samples = _not_named_as_describing(numeric, words) or numeric
    samples = sorted([*samples, *_samples_named_like_statistics(table, samples, numeric, words)])
    measured = ([p for p in samples if measure.search(words[p])] for measure in _MEASURES)
    families = [found for found in measured if len(found) > 1]
    # In a plain table, `Bay Area` and `Metro Area` are not the only samples.
    if families and (len(families) > 1 or len(samples) < len(shown)):
        samples = families[0]
    # A blank sample may be nearly all `n.d.`, but is named like its neighbours.
    stems, places = {stem(words[p]) for p in samples}, set(samples)
    samples = [
        p for p in shown if p in places or (table.columns.counts[p] and stem(words[p]) in stems)
    ]
    if table.height >= _FEWEST_TO_TELL:
        samples = _without_summaries(table, samples)
    return _without_isolated(table, samples)


class Evidence(IntEnum):
    """That a table has a row for each feature, and a column for each sample."""

    NONE = 0
    SOME = 1  # to offer to transpose a table that is known to be of omics
    ENOUGH = 2  # to transpose such a table
    CLEAR = 3  # in both names and numbers, to offer it for any table


def evidence_of_features(table: Table) -> Evidence:
    is_labelled = any(notice.option == "transpose" for notice in table.notices)
    if not (is_labelled or _may_be_of_features(table)):
        return Evidence.NONE
    if len(samples := _likely_samples(table)) < 2 and not is_labelled:
        return Evidence.NONE
    rows, columns, within = _spreads(table, samples)
    do_rows_differ = rows > _CLEARLY_MORE * max(columns, within)
    if is_labelled or _names_features(table.names[: samples[0]]):
        if do_rows_differ and len(samples) > 2 and table.height >= _FEWEST_TO_TELL:
            return Evidence.CLEAR
        # The labels may be the features' classes, and a `compound` each sample's treatment.
        return Evidence.SOME if columns > _CLEARLY_MORE * rows else Evidence.ENOUGH
    if table.height >= _ROWS_OF_AN_OMICS_TABLE and rows > columns:
        return Evidence.ENOUGH if do_rows_differ else Evidence.SOME
    return Evidence.NONE


def has_samples_in_columns(table: Table) -> bool:
    return evidence_of_features(table) >= Evidence.ENOUGH


def is_clearly_of_features(table: Table) -> bool:
    is_named = _names_features(table.names[:_NAMES_GLANCED_AT])  # which spares most tables the rest
    return is_named and evidence_of_features(table) is Evidence.CLEAR


def _may_be_of_features(table: Table) -> bool:
    if table.source.transposed or table.source.plates or table.header is None:
        return False
    names_samples = _NAMES_SAMPLES.search(words_of(table.names[0]))
    return 2 < table.width <= MOST_SAMPLES_GUESSED and not names_samples


def _names_features(names: Sequence[str]) -> bool:
    """`Gene` does, but `gene 0` is one of the features itself."""
    every = map(words_of, names)
    return any(_NAMES_FEATURES.search(words) and not re.search(r"\d", words) for words in every)


def _spreads(table: Table, samples: Sequence[int]) -> tuple[float, float, float]:
    """Of the logs: between the rows' medians, between the columns', and within a usual row."""
    logs = pd.DataFrame(np.log1p(np.abs(_some_rows(table, samples[:_ROWS_JUDGED]))))
    with warnings.catch_warnings(action="ignore"):  # of rows without numbers
        rows, columns = logs.median(axis=1), logs.median(axis=0)
        within = logs.sub(rows, axis=0).abs().median(axis=1).median()
    return float(rows.std()), float(columns.std()), float(within)


def stem(words: str) -> str:
    """Give what `WT 1` and `WT 12` share."""
    return re.sub(r"\d+", "0", words)


def _not_named_as_describing(positions: Sequence[int], words: dict[int, str]) -> list[int]:
    """`SD_1` and `SD_2` are replicates, whatever else those letters may stand for."""
    stems = Counter(map(stem, {words[p] for p in positions}))

    def is_replicate(name: str) -> bool:
        return stems[stem(name)] > 1 and len(re.findall(r"[^\W\d]+", name)) == 1

    def is_among_codes(position: int) -> bool:
        """Between `HI` and `IL`, `ID` is Idaho."""
        around = [words.get(position + step, "") for step in (-1, 0, 1)]
        return all(len(name) == 2 and name.isalpha() for name in around)

    def describes(name: str) -> bool:
        name = _AMOUNT.sub("", _RAW_FILE.sub("file", name))
        return bool(_DESCRIBES.search(name) or SUMMARY.search(name))

    return [
        p
        for p in positions
        if is_replicate(words[p]) or is_among_codes(p) or not describes(words[p])
    ]


def _samples_named_like_statistics(
    table: Table, samples: Sequence[int], numeric: Sequence[int], words: dict[int, str]
) -> Iterator[int]:
    """Among samples that have names and no numbers, find those called `Max` or `Mass`."""
    if any(re.search(r"\d", words[p]) for p in samples):
        return
    places, others = set(samples), set(numeric).difference(samples)
    for position in others:
        name, around = words[position], {position - 1, position + 1}
        if around & others:  # describing columns stand together
            continue
        if extreme := _EXTREMES.get(name.split()[0]):
            column, sample_values = _some_rows(table, [position])[:, 0], _some_rows(table, samples)
            is_extreme = np.isclose(
                column, extreme.reduce(sample_values, axis=1), 0.01, equal_nan=True
            )
            if is_extreme.mean() < 0.9 and not _DESCRIBES.search(name):
                yield position
        elif around <= places and name.isalpha() and not SUMMARY.search(name):
            yield position


def _some_rows(table: Table, positions: Sequence[int]) -> Floats:
    rows = spaced_indices(table.height, _ROWS_JUDGED)
    return np.ascontiguousarray(table.columns.values_at(positions, rows).T)


def _without_summaries(table: Table, samples: list[int]) -> list[int]:
    """Find the sum or the mean of the other columns, under any name."""
    if len(samples) < 3:
        return samples
    values = _some_rows(table, samples)
    ends = {*range(len(samples))[:_ENDS_TRIED], *range(len(samples))[-_ENDS_TRIED:]}
    with warnings.catch_warnings(action="ignore"):  # of rows without numbers
        for place in sorted(ends, reverse=True):
            column, others = values[:, place], np.delete(values, place, axis=1)
            known = ~np.isnan(column)
            # Among samples that are all alike, each one is near the mean.
            tolerance = 1e-3 * np.nanstd(others, axis=1)
            for summary in (np.nansum(others, axis=1), np.nanmean(others, axis=1)):
                is_near = np.abs(column - summary) < tolerance
                is_significant = others.shape[1] > 2 and is_near.sum() >= _FEWEST_TO_TELL
                if is_significant and is_near[known & (tolerance > 0)].all():
                    return samples[:place] + samples[place + 1 :]
    return samples


def _without_isolated(table: Table, samples: list[int]) -> list[int]:
    """Samples stand together. One apart must be named like them, or rise and fall with them."""
    runs = consecutive_runs(np.array(samples))
    main = max(reversed(runs), key=len).tolist()
    if len(main) == len(samples) or len(main) < 2:
        return samples

    def form(position: int) -> str:
        return re.sub(r"[^\W\d_]+", "a", stem(table.names[position]))

    forms = set(map(form, main))
    typical = pd.DataFrame(_some_rows(table, main)).median(axis=1).rank()

    def goes_with_them(position: int) -> bool:
        with warnings.catch_warnings(action="ignore"):  # of a constant column
            return pd.Series(_some_rows(table, [position])[:, 0]).rank().corr(typical) > 0.7

    return [p for p in samples if form(p) in forms or goes_with_them(p)]
