"""Vega-Lite specifications. Users' text enters them as values and titles, never as a field."""

import math
from typing import Any

from fourcounts.base import figures
from fourcounts.base.database import Row
from fourcounts.base.metrics import METRICS
from fourcounts.base.text import printable

Spec = dict[str, Any]

_SHARE = {"scale": {"domain": [0, 1]}, "axis": {"format": "%"}}
_DASHES = [[1, 0], [6, 3], [2, 3], [12, 4], [8, 3, 2, 3]]
_LEVERS = {
    "group_weight": "Weight of the group, with the others at 1",
    "cost_ratio": "Cost of a miss, in false alarms",
    "cost": "Cost of this mistake",
}


def _amount(name: str, title: str | None, **more: Any) -> Spec:
    return {"field": name, "type": "quantitative", "title": title and printable(title), **more}


def _layer(mark: str, encoding: Spec, only: str | None = None, **looks: Any) -> Spec:
    """`only` names a field, which must be true of the rows that it draws."""
    layer = {"mark": {"type": mark, **looks}, "encoding": encoding}
    return layer | ({"transform": [{"filter": f"datum.{only}"}]} if only else {})


def _chart(values: list[Row], *layers: Spec) -> Spec:
    def plain(value: object) -> object:
        if isinstance(value, float):
            return float(f"{value:.6g}") if math.isfinite(value) else None
        return printable(value) if isinstance(value, str) else value

    cleaned = [{name: plain(value) for name, value in row.items()} for row in values]
    return {"data": {"values": cleaned}, "layer": list(layers)}


def _series(names: list[str]) -> Spec:
    """Told apart by dash as well as by colour."""
    scale = {"domain": list(map(printable, names))}
    series = {"field": "series", "type": "nominal", "title": None, "scale": scale}
    return {"color": series, "strokeDash": series | {"scale": scale | {"range": _DASHES}}}


def _axis(metric: str) -> Spec:
    is_share = metric in METRICS and METRICS[metric].is_share and not METRICS[metric].is_cost
    return {"axis": {"format": "~%"}} if is_share else {}


def _mark_at(x: Spec, value: float, text: str) -> list[Spec]:
    own = {"data": {"values": [{x["field"]: value}]}}
    label = {"x": x, "y": {"value": -6}}
    return [own | _layer("rule", {"x": x}, style="guide"), own | _layer("text", label, text=text)]


_TIP = {"tooltip": {"field": "tip"}}


def calibration(bins: list[Row]) -> Spec:
    values = [
        {
            "x": row["mean_stated"],
            "y": row["observed_rate"],
            "low": row["ci_low"],
            "high": row["ci_high"],
            "tip": f"Stated {figures.percent(row['mean_stated'])}, observed "
            f"{figures.percent(row['observed_rate'])}, in {row['n_items']:,} items",
        }
        for row in bins
    ]
    x, y = _amount("x", f"Stated {bins[0]['basis']}", **_SHARE), _amount("y", "Observed", **_SHARE)
    diagonal = {"data": {"values": [{"x": 0, "y": 0}, {"x": 1, "y": 1}]}}
    return _chart(
        values,
        diagonal | _layer("line", {"x": x, "y": y}, style="guide"),
        _layer("rule", {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}}),
        _layer("point", {"x": x, "y": y} | _TIP),
    )


def risk_coverage(points: list[Row]) -> Spec:
    values = [{"x": row["coverage"], "y": row["risk"]} for row in points]
    place = {
        "x": _amount("x", "Items answered", **_SHARE),
        "y": _amount("y", "Answers that are wrong", axis={"format": "~%"}),
    }
    return _chart(values, _layer("line", place, point=len(values) < 15))


def threshold(points: list[Row], names: list[str]) -> Spec:
    """`names` are columns of the curve that share a scale."""
    values = [
        {"x": row["threshold"], "y": row[name], "series": figures.title(name)}
        for row in points
        for name in names
    ]
    x = _amount("x", "Threshold", scale={"zero": False})
    y = _amount("y", None, **_axis(names[0]))
    chosen = [r["threshold"] for r in points if r["is_chosen"] and math.isfinite(r["threshold"])]
    return _chart(
        values,
        _layer("line", {"x": x, "y": y} | _series(list(map(figures.title, names)))),
        *(layer for value in chosen for layer in _mark_at(x, value, "chosen")),
    )


def trend(points: list[Row], metric: str, over: str) -> Spec:
    values = [
        {
            "x": row["name"],
            "y": row["value"],
            "low": row["ci_low"],
            "high": row["ci_high"],
            "tip": f"{row['name']}: {figures.number(metric, row['value'])} "
            f"({figures.interval(metric, row['ci_low'], row['ci_high'])})",
        }
        for row in points
    ]
    axis = {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 12}
    x = {"field": "x", "type": "ordinal", "title": over, "sort": None, "axis": axis}
    y = _amount("y", figures.title(metric), scale={"zero": False}, **_axis(metric))
    return _chart(
        values,
        _layer("rule", {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}}),
        _layer("line", {"x": x, "y": y}, opacity=0.4),
        _layer("point", {"x": x, "y": y} | _TIP),
    )


def then_and_now(revisions: list[Row]) -> Spec:
    lines = {"On today's labels": "strict_accuracy", "As first published": "first_accuracy"}
    values = [
        {
            "x": row["revision"],
            "y": row[column],
            "series": name,
            "tip": f"Revision {row['revision']}, {name.lower()}: {figures.percent(row[column])}",
        }
        for row in revisions
        for name, column in lines.items()
    ]
    axis = {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 12}
    x = {"field": "x", "type": "ordinal", "title": "Revision", "axis": axis}
    y = _amount("y", "Strict accuracy", scale={"zero": False}, **_axis("strict_accuracy"))
    series = _series(list(lines))
    return _chart(
        values,
        _layer("line", {"x": x, "y": y} | series),
        _layer("point", {"x": x, "y": y, "color": series["color"]} | _TIP),
    )


def sensitivity(steps: list[Row]) -> Spec:
    """For one weight or cost."""
    first = steps[0]
    values = [
        {"x": row["value"], "y": row["difference"], "series": row["model_version"]}
        | (
            {"tip": f"{row['model_version']} is level at {figures.amount(row['value'])}"}
            if row["is_tipping_point"]
            else {}
        )
        for row in steps
    ]
    doubling = {"scale": {"type": "log", "base": 2, "nice": False}, "axis": {"format": ".3~r"}}
    x = _amount("x", _LEVERS[first["kind"]], **({} if first["kind"] == "cost" else doubling))
    title = f"{figures.title(first['metric'])}, against the baseline"
    y = _amount("y", title, **_axis(first["metric"]))
    models = list(dict.fromkeys(row["model_version"] for row in steps))
    return _chart(
        values,
        {"data": {"values": [{"y": 0}]}} | _layer("rule", {"y": y}, style="zero"),
        *([] if first["current"] is None else _mark_at(x, first["current"], "now")),
        _layer("line", {"x": x, "y": y} | _series(models)),
        _layer("point", {"x": x, "y": y} | _TIP, only="tip", style="tipping"),
    )


def item_curves(items: list[Row]) -> Spec:
    values = [
        {"x": row["difficulty"], "y": row["discrimination"], "tip": row["item_id"]} for row in items
    ]
    x = _amount("x", "Difficulty", scale={"domain": [-6, 6], "clamp": True})
    y = _amount("y", "Discrimination")
    warning = {"condition": {"test": "datum.y < 0", "value": "var(--bad)"}, "value": "var(--good)"}
    return _chart(
        values,
        {"data": {"values": [{"y": 0}]}} | _layer("rule", {"y": y}, style="zero"),
        _layer("point", {"x": x, "y": y, "color": warning} | _TIP, size=30, opacity=0.55),
    )


def difficulties(items: list[Row]) -> Spec:
    """For a 1PL scale, whose items all discriminate alike."""
    values = [{"x": max(-6.0, min(6.0, row["difficulty"]))} for row in items]
    count = {"aggregate": "count", "type": "quantitative", "title": "Items"}
    return _chart(
        values, _layer("bar", {"x": _amount("x", "Difficulty", bin={"maxbins": 20}), "y": count})
    )
