-- Units by their weight: all of them, and those in which each class occurs.
{% set sums %}
    sum(totals.copies)::BIGINT AS n_units,
    fsum(totals.copies * totals.weight2) AS total_ww,
    sum(totals.copies * totals.n_items) AS total_n
{% endset %}

-- Grain: cell, weight.
CREATE OR REPLACE TEMP TABLE unit_weights AS
SELECT
    totals.cell,
    totals.weight,
    {{ sums }}
FROM unit_totals AS totals
{% if is_paired %}WHERE totals.cell > 0{% endif %}
GROUP BY totals.cell, totals.weight;

-- Grain: cell, class, weight.
CREATE OR REPLACE TEMP TABLE class_holders AS
SELECT
    totals.cell,
    own.class,
    totals.weight,
    {{ sums }}
FROM {% if is_paired %}duel_classes{% else %}unit_classes{% endif %} AS own
INNER JOIN unit_totals AS totals ON own.cell = totals.cell AND own.unit = totals.unit
GROUP BY totals.cell, own.class, totals.weight;
