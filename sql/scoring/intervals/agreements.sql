-- MCC and Cohen's kappa, NULL where undefined. Each is the agreement beyond chance over a divisor.
-- `ts`, `tt` and `ss` are the weights of the pairs of items that differ: one's truth from what was
-- said of the other, both truths, and both things said.
-- Grain: cell.
{{ config(materialized='table') }}
WITH summed AS (
    SELECT
        cell,
        fsum(tp + fn) AS weight,
        fsum(fn) AS wrong,
        fsum((tp + fp) * outsiders) AS ts,
        fsum((tp + fn) * outsiders) AS tt,
        fsum((tp + fp) * (tn + fn)) AS ss
    FROM {{ ref('class_totals') }}
    WHERE class < getvariable('n_labels')
    GROUP BY cell
)

SELECT
    {% for name in ['mcc', 'cohen_kappa'] %}
        agreement_divisor('{{ name }}', ts, tt, ss, weight) AS {{ name }}_divisor,
        clamp((ts - wrong * weight) / {{ name }}_divisor, -1, 1) AS {{ name }},
    {% endfor %}
    *
FROM summed
