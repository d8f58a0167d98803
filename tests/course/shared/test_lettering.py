from itertools import combinations, product

import pytest
from matplotlib.path import Path

import econkit as ek
from econkit.plot.sketch import Mark, Word


def collisions(canvas):
    """Judged by the boxes in which matplotlib really sets the words."""
    ax, boxes, lines = canvas.axes[1], {}, []
    for mark in canvas.added(ax):
        if isinstance(mark, Word):
            text = mark.artist()
            text.set_figure(ax.figure)
            boxes[mark.text] = text.get_window_extent(canvas.agg.get_renderer())
        elif isinstance(mark, Mark) and len(mark.points) == 2:
            lines.append(Path(ax.transData.transform(mark.points)))
    assert (len(boxes), len(lines)) == (4, 5)
    crossed = [
        word for word, line in product(boxes, lines) if line.intersects_bbox(boxes[word], False)
    ]
    outside = [word for word, box in boxes.items() if ax.bbox.count_contains(box.corners()) < 4]
    overlaps = [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])]
    return crossed + outside + overlaps


@pytest.mark.parametrize("turn", [-60, -20, 20, 60])
def test_the_projections_labels_keep_clear_of_its_lines_and_of_each_other(turn):
    film = ek.explore.projection().film
    for intercept, slope in product([-0.5, 0, 1, 2], [0, 1, 1.5]):
        settings = {"intercept": intercept, "slope": slope, "turn": turn}
        assert film.frame(0, settings, collisions).picture == [], settings
