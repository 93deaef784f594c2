"""The tables that the start page offers."""

from dataclasses import dataclass

from core.source import Snippet


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    credit: str
    maker: str  # its function in example_tables

    def snippet(self) -> Snippet:
        from resources import example_tables  # the start page does not wait for pandas

        table = getattr(example_tables, self.maker)()
        return Snippet(table.to_csv(index=False, float_format="%g"), self.title)


EXAMPLES = (
    Example(
        "Wine",
        "13 measurements of 178 wines, on very different scales.",
        "Real data: M. Forina and others, UCI Machine Learning Repository (CC BY 4.0), as "
        "bundled with scikit-learn.",
        "wine",
    ),
    Example(
        "House prices",
        "Prices in the hundreds of thousands beside a handful of bedrooms.",
        "Made-up data.",
        "house_prices",
    ),
    Example(
        "Salaries",
        "Three very high salaries show how each method treats outliers.",
        "Made-up data.",
        "salaries",
    ),
)
