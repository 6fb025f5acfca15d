-- The headline figures under the headline weighting, beside the plain counts.
-- Grain: pair, split.
{{ config(materialized='table') }}
{% set plain = 'plain_counts' if drawn_splits else 'counts' %}
WITH counts AS (
    SELECT
        pair,
        split,
        {% for outcome in outcome_names %}
            -- Trials make fractions of items. Running totals are rounded, so that the counts add up.
            sum(if(outcome::OUTCOME <= {{ outcome | literal }}::OUTCOME, n_items, 0))::BIGINT
            - sum(if(outcome::OUTCOME < {{ outcome | literal }}::OUTCOME, n_items, 0))::BIGINT AS n_{{ outcome }},
        {% endfor %}
        sum(n_items)::BIGINT AS n_items
    FROM {{ source('pair_confusion') }}
    WHERE weighting = 'none' AND slice = '(all)'
    GROUP BY pair, split
),

figures AS (
    SELECT
        pair,
        split,
        {% for name, metric, class in headline_figures %}
            {% for suffix, column in [('', 'value'), ('_low', 'ci_low'), ('_high', 'ci_high')] %}
                any_value({{ column }}) FILTER (
                    weighting = {{ headline_weighting | literal }} AND metric = {{ metric | literal }}
                    AND class = {{ class | literal }}
                ) AS {{ (name ~ suffix) | identifier }},
            {% endfor %}
        {% endfor %}
        any_value(value) FILTER (weighting = {{ headline_weighting | literal }} AND metric = 'baseline_accuracy')
            AS baseline_accuracy,
        any_value(value) FILTER (weighting = {{ headline_weighting | literal }} AND metric = 'baseline_cost')
            AS baseline_cost,
        -- The one metric that no item ever leaves.
        any_value(n_units) FILTER (weighting = 'none' AND metric = 'missing_rate') AS n_units
    FROM {{ source('pair_metrics') }}
    WHERE slice = '(all)'
    GROUP BY pair, split
),

four_counts AS (
    SELECT
        counts.pair,
        counts.split,
    {% for count in ['tp', 'fp', 'fn', 'tn'] %}
        -- Trials can make half an item, and rounding errors must not decide which way it goes.
        round(any_value({{ plain }}.{{ count }}) FILTER (counts.weighting = 'none'), 6)::BIGINT AS {{ count }},
        any_value(counts.{{ count }}) FILTER (counts.weighting = {{ headline_weighting | literal }})
            AS weighted_{{ count }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM {{ source('pair_class_counts') }} AS counts
    INNER JOIN {{ source('classes') }} ON counts.level = classes.level AND counts.class = classes.name
    {% if drawn_splits %}
        LEFT JOIN {{ ref('plain_counts') }} ON counts.pair = plain_counts.pair AND counts.split = plain_counts.split
    {% endif %}
    WHERE counts.slice = '(all)' AND classes.is_positive
    GROUP BY counts.pair, counts.split
),

repeats AS (
    SELECT
        pair,
        split,
        sum(n_trials)::BIGINT AS n_trials,
        count(*) FILTER (n_answers > 1) AS n_repeated,
        count(*) FILTER (disagrees) AS n_inconsistent,
        ratio(n_inconsistent, n_repeated) AS self_disagreement_rate
    FROM (
        SELECT
            pair,
            split,
            count(*) AS n_trials,
            count(*) FILTER (predicted != missing_code()) AS n_answers,
            count(DISTINCT predicted) FILTER (predicted != missing_code()) > 1 AS disagrees
        FROM {{ ref('scored') }}
        WHERE trial IS NOT NULL
        GROUP BY pair, split, item_id
    ) AS repeated
    GROUP BY pair, split
),

-- An unlabelled row with no split is missed by every split alike.
unlabelled AS (
    SELECT
        counts.pair,
        counts.split,
        count(*) AS n_unlabelled
    FROM {{ ref('reference_rows') }} AS refs
    INNER JOIN {{ source('covered') }} ON refs.batch = covered.batch
    INNER JOIN counts ON covered.pair = counts.pair AND coalesce(refs.split, counts.split) = counts.split
    WHERE NOT refs.is_labelled
    GROUP BY counts.pair, counts.split
)

SELECT
    * REPLACE (coalesce(unlabelled.n_unlabelled, 0) AS n_unlabelled),
    {{ headline_weighting | literal }} AS weighting
FROM counts
INNER JOIN figures USING (pair, split)
LEFT JOIN four_counts USING (pair, split)
LEFT JOIN repeats USING (pair, split)
LEFT JOIN unlabelled USING (pair, split)
