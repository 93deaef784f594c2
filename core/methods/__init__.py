"""The scaling methods. To add one, write its file and list it here.

Each imports scikit-learn inside `fit`: that takes over a second, and only fitting needs it.
"""

from core.methods.contract import Fit, Landmarks, Learned, Method
from core.methods.maxabs import MaxAbs
from core.methods.minmax import MinMax
from core.methods.parameters import Choice, Number, Parameter, Settings, Switch
from core.methods.robust import Robust
from core.methods.standard import Standard
from core.methods.syntax import Syntax

METHODS: dict[str, Method] = {
    method.id: method for method in (Standard(), MinMax(), Robust(), MaxAbs())
}

__all__ = [
    "METHODS",
    "Choice",
    "Fit",
    "Landmarks",
    "Learned",
    "Method",
    "Number",
    "Parameter",
    "Settings",
    "Switch",
    "Syntax",
]
