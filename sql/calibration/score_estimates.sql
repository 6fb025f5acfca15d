-- Each figure, or difference of two, with its 95% interval. docs/calibration.md explains it.
-- Grain: cell, metric.
{{ config(materialized='table') }}
{% from 'templates/score_intervals.sql' import score_intervals, shares %}
WITH sizes AS (
    SELECT
        cell,
        side,
        guarded_size(fsum(hits), fsum(hits2), fsum(hits ** 2), count_if(hits > 0)) AS n_hits,
        guarded_size(fsum(duds), fsum(duds2), fsum(duds ** 2), count_if(duds > 0)) AS n_duds,
        guarded_size(fsum(hits + duds), fsum(hits2 + duds2), fsum((hits + duds) ** 2), count(*)) AS n_all,
        ratio(fsum(hits) ** 2, fsum(hits ** 2)) AS hit_units,
        ratio(fsum(duds) ** 2, fsum(duds ** 2)) AS dud_units,
        fsum(hits + duds) ** 2 / fsum((hits + duds) ** 2) AS all_units,
        -- Where duds weigh more than hits, one unseen dud counts for many hits.
        ratio(fsum(hits) * fsum(duds), fsum(duds2)) AS hits_in_duds
    FROM {{ ref('score_units') }}
    GROUP BY cell, side
),

sides AS (
    SELECT
        cell,
        side,
        least(coalesce(hit_units, 0), coalesce(dud_units, 0)) AS events,
        unnest(['roc_auc', 'average_precision', 'brier_score', 'calibration_error']) AS metric,
        unnest([roc_auc, average_precision, brier_score, calibration_error]) AS figure,
        unnest([0, 0, 0, bias]) AS excess,
        unnest([least(n_hits, n_duds), least(n_hits, greatest(1, coalesce(hits_in_duds, n_hits))), n_all, n_all])
            AS size,
        unnest([least(hit_units, dud_units), hit_units, all_units, all_units]) AS units
    FROM {{ ref('score_figures') }}
    INNER JOIN sizes USING (cell, side)
),

joined AS (
    SELECT
        cell,
        metric,
        any_value(figure) FILTER (side = -1) AS baseline,
        any_value(figure) FILTER (side = 1) AS candidate,
        fsum(side * figure) AS value,
        fsum(if(side = 1, excess, 0)) AS excess_above,
        fsum(if(side = 1, 0, excess)) AS excess_below,
        min(size) AS n,
        min(units) AS effective_units,
        min(events) AS effective_events
    FROM sides
    GROUP BY cell, metric
    HAVING count(figure) = count(*)
),

moves AS (
    SELECT
        {% for metric, share in shares.items() %}
            sum(side * units.{{ metric }}) AS {{ metric }}_influence,
            sum(side * deleted(units.{{ metric }}, {{ share }})) AS {{ metric }}_deletion,
        {% endfor %}
        cell
    FROM {{ ref('score_units') }} AS units
    INNER JOIN {{ ref('score_figures') }} USING (cell, side)
    GROUP BY cell, units.unit
),

spreads AS (
    SELECT
        cell,
        count(*) AS n_units,
        unnest([{% for metric in shares %}'{{ metric }}', {% endfor %}])
            AS metric,
        unnest(
            [
                {% for metric in shares %}fsum({{ metric }}_influence ** 2),
                {% endfor %}
            ]
        ) AS influences,
        unnest(
            [
                {% for metric in shares %}fsum({{ metric }}_deletion ** 2),
                {% endfor %}
            ]
        ) AS deletions
    FROM moves
    GROUP BY cell
),

figures AS (
    SELECT * FROM joined
    INNER JOIN spreads USING (cell, metric)
)

SELECT * FROM ({{ score_intervals('figures') }})
