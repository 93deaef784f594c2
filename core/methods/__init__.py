"""The scaling methods. To add one, write its file and list it here.

They import scikit-learn and SciPy only where they use them, as loading those takes a second.
"""

from core.methods.arcsinh import Arcsinh
from core.methods.cap import Cap
from core.methods.contract import Fits, Landmarks, Learned, Method
from core.methods.decimal import DecimalScaling
from core.methods.glog import GeneralisedLog
from core.methods.log import Log
from core.methods.logit import Logit
from core.methods.mad import Mad
from core.methods.maxabs import MaxAbs
from core.methods.mean import Mean
from core.methods.minmax import MinMax
from core.methods.none import NoStep
from core.methods.parameters import (
    Choice,
    Number,
    OptionalNumber,
    Parameter,
    Preset,
    Settings,
    Switch,
)
from core.methods.pareto import Pareto
from core.methods.power import BoxCox, YeoJohnson
from core.methods.quantile import Quantile
from core.methods.ratio import Ratio
from core.methods.reverse import Reverse
from core.methods.robust import Robust
from core.methods.samples import Samples
from core.methods.sqrt import SquareRoot
from core.methods.standard import Standard
from core.methods.syntax import Syntax

MAIN_METHODS: tuple[Method, ...] = Standard(), MinMax(), Robust(), MaxAbs()
METHODS: dict[str, Method] = {
    method.id: method
    for method in (
        *MAIN_METHODS,
        Ratio(),
        Reverse(),
        Mad(),
        Mean(),
        Pareto(),
        DecimalScaling(),
        Log(),
        GeneralisedLog(),
        Arcsinh(),
        SquareRoot(),
        Logit(),
        YeoJohnson(),
        BoxCox(),
        Quantile(),
        Cap(),
        NoStep(),
    )
}

__all__ = [
    "MAIN_METHODS",
    "METHODS",
    "Choice",
    "Fits",
    "Landmarks",
    "Learned",
    "Method",
    "Number",
    "OptionalNumber",
    "Parameter",
    "Preset",
    "Samples",
    "Settings",
    "Switch",
    "Syntax",
]
