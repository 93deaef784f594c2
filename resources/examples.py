"""The tables that the start page offers."""

from dataclasses import dataclass

from core.base.messages import Message, phrase
from core.table.source import Snippet


@dataclass(frozen=True)
class Example:
    title: Message
    description: Message
    credit: Message
    maker: str  # its function in example_tables

    def snippet(self) -> Snippet:
        from resources import example_tables  # the start page does not wait for pandas

        table = getattr(example_tables, self.maker)()
        return Snippet(table.to_csv(index=False, float_format="%g"), self.title)


EXAMPLES = (
    Example(
        phrase("Wine"),
        phrase("13 measurements of 178 wines, on very different scales."),
        phrase(
            "Real data: M. Forina and others, UCI Machine Learning Repository (CC BY 4.0), as "
            "bundled with scikit-learn."
        ),
        "wine",
    ),
    Example(
        phrase("House prices"),
        phrase("Prices in the hundreds of thousands beside a handful of bedrooms."),
        phrase("Made-up data."),
        "house_prices",
    ),
    Example(
        phrase("Salaries"),
        phrase("Three very high salaries show how each method treats outliers."),
        phrase("Made-up data."),
        "salaries",
    ),
)
