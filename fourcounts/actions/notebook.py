"""How the result of `fourcounts.score` looks in a notebook."""

from collections.abc import Sequence

import jinja2

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import HEADLINE, METRICS

MOST_ROWS, MOST_WARNINGS = 20, 5

_PAGE = jinja2.Environment(autoescape=True).from_string("""
<table>
<caption style="text-align: left">
Weighting: {{ cards[0].weighting }}. Below each figure is its 95% interval, by sampling unit.
</caption>
<thead><tr><th>Model</th><th>Split</th><th>Items</th><th>Units</th>
{% if cards[0].tp is not none %}<th>tp / fp / fn / tn</th>{% endif %}
{% for name in names %}<th title="{{ metrics[name].meaning }}">{{ title(name) }}</th>{% endfor %}
<th title="{{ metrics.baseline_accuracy.meaning }}">Baseline</th></tr></thead>
<tbody>
{% for card in cards[:most_rows] %}
<tr><th>{{ card.model_version }}</th><td>{{ card.split }}</td>
<td>{{ "{:,}".format(card.n_items) }}</td><td>{{ "{:,}".format(card.n_units) }}</td>
{% if card.tp is not none %}
<td>{{ card.tp }} / {{ card.fp }} / {{ card.fn }} / {{ card.tn }}</td>
{% endif %}
{% for name in names %}
<td>{{ number(name, card[name]) }}<br>
<small>{{ interval(name, card[name + "_low"], card[name + "_high"]) }}</small></td>
{% endfor %}
<td>{{ number("baseline_accuracy", card.baseline_accuracy) }}</td></tr>
{% endfor %}
</tbody>
</table>
{% if cards | length > most_rows %}
<p>The first {{ most_rows }} of {{ cards | length }} rows of <code>.scorecard</code>.</p>
{% endif %}
{% for warning in warnings[:most_warnings] %}<p><b>Warning:</b> {{ warning }}</p>{% endfor %}
{% if warnings | length > most_warnings %}<p>More are in <code>.checks</code>.</p>{% endif %}
""")


def html(cards: Sequence[Row], warnings: Sequence[str]) -> str:
    return _PAGE.render(
        cards=cards,
        warnings=warnings,
        names=[name for name in HEADLINE if any(card[name] is not None for card in cards)],
        metrics=METRICS,
        most_rows=MOST_ROWS,
        most_warnings=MOST_WARNINGS,
        title=figures.title,
        number=figures.number,
        interval=figures.interval,
    )
