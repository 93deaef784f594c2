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
    job: str = ""  # the id of the job that it opens with

    def snippet(self) -> Snippet:
        from resources import example_tables  # the start page does not wait for pandas

        table = getattr(example_tables, self.maker)()
        return Snippet(table.to_csv(index=False, float_format="%g"), self.title)


_MADE_UP = phrase("Made-up data.")
JOB_EXAMPLES = (
    Example(
        phrase("Machine learning"),
        phrase("Loan applications: fill the blanks, and scale the inputs of a model."),
        _MADE_UP,
        "loans",
        "learning",
    ),
    Example(
        phrase("A survey"),
        phrase("Five ratings of well-being: reverse one, average them, and make T-scores."),
        _MADE_UP,
        "survey",
        "survey",
    ),
    Example(
        phrase("An index"),
        phrase("Twenty towns: put four indicators on one scale, weight them, and rank."),
        _MADE_UP,
        "towns",
        "index",
    ),
    Example(
        phrase("Omics"),
        phrase("Metabolites in samples of unequal strength: normalise each row, log, and Pareto."),
        _MADE_UP,
        "metabolites",
        "omics",
    ),
    Example(
        phrase("Lab plates"),
        phrase("Three plates: subtract the blanks, and give percent of control."),
        _MADE_UP,
        "plates",
        "plates",
    ),
    Example(
        phrase("A time series"),
        phrase("Monthly prices of three goods: start each at 100."),
        _MADE_UP,
        "prices",
        "series",
    ),
)
OTHER_EXAMPLES = (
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
        _MADE_UP,
        "house_prices",
    ),
    Example(
        phrase("Salaries"),
        phrase("Three very high salaries show how each method treats outliers."),
        _MADE_UP,
        "salaries",
    ),
)
EXAMPLES = (*JOB_EXAMPLES, *OTHER_EXAMPLES)
