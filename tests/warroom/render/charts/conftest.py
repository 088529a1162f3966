import pytest
from matplotlib.figure import Figure


@pytest.fixture
def drawn(monkeypatch):
    """The axes of each chart that the test draws."""
    axes, savefig = [], Figure.savefig

    def keep(figure, *arguments, **options):
        axes.extend(figure.axes)
        savefig(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", keep)
    return axes
