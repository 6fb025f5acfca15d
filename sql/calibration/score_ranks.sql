-- Each distinct score's place among the others. A hit is an item whose statement came true, and a
-- dud is any other.
-- Grain: cell, side, stated.
{{ config(materialized='table') }}
WITH levels AS (
    SELECT
        cell,
        side,
        stated,
        fsum(if(hit, w, 0)) AS hits,
        fsum(if(hit, 0, w)) AS duds
    FROM {{ ref('forecasts') }}
    GROUP BY cell, side, stated
),

running AS (
    SELECT
        *,
        sum(hits) OVER from_the_top AS tp,
        sum(duds) OVER from_the_top AS fp
    FROM levels
    WINDOW from_the_top AS (PARTITION BY cell, side ORDER BY stated DESC ROWS UNBOUNDED PRECEDING)
)

SELECT
    cell,
    side,
    stated,
    hits,
    -- A tie counts as half.
    tp - hits / 2 AS hits_above,
    fp - duds / 2 AS duds_above,
    tp / (tp + fp) AS precision_here,
    -- How one more hit, or dud, with this score moves the precision of all the hits at or below it.
    {% if by_label and not multi_label %}
        0 AS lift, -- only ROC AUC is wanted
        0 AS drag
    {% else %}
        sum(hits * fp / (tp + fp) ** 2) OVER from_the_bottom AS lift,
        sum(hits * tp / (tp + fp) ** 2) OVER from_the_bottom AS drag
    {% endif %}
FROM running
WINDOW from_the_bottom AS (PARTITION BY cell, side ORDER BY stated ROWS UNBOUNDED PRECEDING)
