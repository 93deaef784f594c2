"""The methods that a step can use. To add one, write its file and list it here.

They import scikit-learn and SciPy only where they use them, as loading those takes a second.
"""

from core.steps.columns import encode, filter
from core.steps.compare import antilog, change, minus, per, ratio, subtract
from core.steps.contract import Family, Fits, Landmarks, Learned, Method
from core.steps.fill import fill
from core.steps.parameters import (
    Choice,
    Number,
    NumberList,
    OptionalNumber,
    OtherColumn,
    Parameter,
    Preset,
    Settings,
    Switch,
    WordList,
)
from core.steps.rows import center, clr, column, length, median, pqn
from core.steps.rows import quantile as row_quantile
from core.steps.rows import standard as row_standard
from core.steps.rows import sum as row_sum
from core.steps.samples import Samples
from core.steps.scale import decimal, mad, maxabs, mean, minmax, pareto, reverse, robust, standard
from core.steps.shape import arcsinh, bands, cap, glog, log, logit, power, quantile, sqrt, winsorise
from core.steps.syntax import Syntax

MAIN_METHODS: tuple[Method, ...] = (
    standard.Standard(),
    minmax.MinMax(),
    robust.Robust(),
    maxabs.MaxAbs(),
)
METHODS: dict[str, Method] = {
    method.id: method
    for method in (
        *MAIN_METHODS,
        reverse.Reverse(),
        mad.Mad(),
        mean.Mean(),
        pareto.Pareto(),
        decimal.DecimalScaling(),
        log.Log(),
        power.YeoJohnson(),
        quantile.Quantile(),
        cap.CapOutliers(),
        glog.GeneralisedLog(),
        arcsinh.Arcsinh(),
        sqrt.SquareRoot(),
        logit.Logit(),
        power.BoxCox(),
        winsorise.Winsorise(),
        bands.Bands(),
        ratio.Ratio(),
        subtract.Subtract(),
        per.Per(),
        minus.Minus(),
        antilog.Antilog(),
        change.Change(),
        fill.Fill(),
        row_sum.RowSum(),
        median.RowMedian(),
        pqn.Pqn(),
        column.RowColumn(),
        center.RowCenter(),
        length.RowLength(),
        row_standard.RowStandard(),
        clr.Clr(),
        row_quantile.RowQuantile(),
        encode.Encode(),
        filter.Filter(),
    )
}

__all__ = [
    "MAIN_METHODS",
    "METHODS",
    "Choice",
    "Family",
    "Fits",
    "Landmarks",
    "Learned",
    "Method",
    "Number",
    "NumberList",
    "OptionalNumber",
    "OtherColumn",
    "Parameter",
    "Preset",
    "Samples",
    "Settings",
    "Switch",
    "Syntax",
    "WordList",
]
