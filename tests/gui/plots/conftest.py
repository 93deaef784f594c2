import pytest
from PySide6.QtCore import QPointF


def spot(pane, x, y):
    return QPointF(pane.view.frame.x(x), pane.view.frame.y(y)).toPoint()


def option(user, text):
    user.click("Options of the plot")
    user.choose(text)


@pytest.fixture(
    params=[
        "x\n1.5\n",
        "x,y\n7.5,\n7.5,\n,2.5\n",
        "x,y\n1e-200,1e200\n3e-200,-2e200\n",
        "x,y\n0.3,1790000000000001.5\n0.30000000000000004,1790000000000002.5\n",
        "x,y\n-1.7e308,1.5\n1.7e308,2\n",
        "id,flag\n007,0\n009,1\n",
        ",".join(f"c{n}" for n in range(300)) + ("\n" + "1.5," * 299 + "2") * 2,
    ],
    ids=["one cell", "constant", "extreme units", "noise", "huge", "nothing ticked", "wide"],
)
def awkward(request, write):
    return write(request.param)
