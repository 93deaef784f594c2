"""Saying how a table was read."""

from core.base.messages import Message, excerpt, note, phrase
from core.table.origin import title_of
from core.table.read_options import DELIMITERS, ENCODINGS, ONE_COLUMN
from core.table.table import Table


def how_read(table: Table) -> list[Message]:
    """Give the facts of the reading, each in a few words."""
    source = table.source
    facts = [
        title_of(source.origin),
        note(("1 row", "{count:,} rows"), count=table.height),
        note(("1 column", "{count:,} columns"), count=table.width),
    ]
    if plates := source.plates:
        wording = phrase(("1 plate of {wells:,} wells", "{count:,} plates of {wells:,} wells"))
        facts.append(note(wording, count=plates.count, wells=plates.wells))
    if source.sheet is not None:
        facts.append(
            note(
                ("sheet {name}", "sheet {name}, one of {count}"),
                name=excerpt(source.sheet),
                count=source.sheet_count,
            )
        )
    if source.tables:
        number = 1 + sum(rows.stop <= source.rows[0] for rows in source.tables)
        facts.append(
            note(
                "table {number} of {count}",
                number=number,
                count=len(source.tables),
            )
        )
    if transposed := source.transposed:
        count = len(transposed.samples)
        facts.append(note(("1 sample transposed", "{count:,} samples transposed"), count=count))
    if source.attached:
        facts.append(note("with {sheet} attached", sheet=source.attached.title))
    if (dialect := source.dialect) and dialect.delimiter != ONE_COLUMN:
        sign = DELIMITERS.get(dialect.delimiter, excerpt(dialect.delimiter))
        facts.append(note("separated by {sign}", sign=sign))
    if source.decimal == ",":
        facts.append(note("decimal commas"))
    if table.header is None:
        facts.append(note("no header"))
    if dialect and source.accented_word:
        encoding = ENCODINGS.get(dialect.encoding, dialect.encoding)
        word = excerpt(source.accented_word).private()
        letters = note("{encoding} letters, as in {word}", encoding=encoding, word=word)
        facts.append(letters.private(phrase("{encoding} letters")))
    return facts
