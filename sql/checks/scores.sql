-- Outcomes that do not add up, and what a reader of the scores should know.
-- Grain: a finding.
WITH expected AS (
    SELECT
        covered.pair,
        refs.split,
        count(*) AS n_items
    FROM {{ ref('reference_rows') }} AS refs
    INNER JOIN {{ source('covered') }} ON refs.batch = covered.batch
    WHERE
        refs.is_labelled AND refs.is_scored
        {% if drawn_splits %}
            AND (
                refs.split NOT IN ({{ drawn_splits | map('literal') | join(', ') }})
                OR refs.item_id IN (
                    SELECT design.item_id FROM {{ source('design') }}
                    WHERE design.is_drawn
                )
            )
        {% endif %}
    GROUP BY covered.pair, refs.split
),

accuracies AS (
    SELECT
        pair,
        split,
        strict_accuracy,
        baseline_accuracy,
        expected_cost,
        baseline_cost,
        {% for outcome in outcomes %}n_{{ outcome }}{{ ' + ' if not loop.last }}{% endfor %} AS n_outcomes
    FROM {{ ref('pair_scorecard') }}
),

constants AS (
    SELECT
        pair,
        split,
        any_value(note) FILTER (metric = 'baseline_accuracy') AS most_accurate,
        any_value(note) FILTER (metric = 'baseline_cost') AS cheapest
    FROM {{ source('pair_metrics') }}
    SEMI JOIN {{ ref('pair_scorecard') }} USING (pair, split, weighting)
    WHERE slice = '(all)'
    GROUP BY pair, split
),

found AS (
    SELECT
        pair,
        'outcomes_add_up' AS check_name,
        0 AS line,
        format('{} ({} outcomes, {} items)', split, coalesce(n_outcomes, 0), coalesce(n_items, 0)) AS example
    FROM expected
    FULL JOIN accuracies USING (pair, split)
    WHERE n_items IS DISTINCT FROM n_outcomes
    UNION ALL
    SELECT
        pair,
        'beats_constant_baseline' AS check_name,
        0 AS line,
        format(
            '{} ({:.1f}% against {:.1f}% for {})', split, 100 * strict_accuracy, 100 * baseline_accuracy, most_accurate
        ) AS example
    FROM accuracies
    INNER JOIN constants USING (pair, split)
    WHERE strict_accuracy <= baseline_accuracy + 1e-12
    UNION ALL
    SELECT
        pair,
        'costs_no_more_than_baseline' AS check_name,
        0 AS line,
        format('{} ({:.4g} against {:.4g} for {})', split, expected_cost, baseline_cost, cheapest) AS example
    FROM accuracies
    INNER JOIN constants USING (pair, split)
    WHERE expected_cost > baseline_cost * (1 + 1e-9)
    UNION ALL
    SELECT DISTINCT -- an item may have several trials
        pair,
        if(answer = missing_code(), 'no_missing_predictions', 'answers_have_confidences') AS check_name,
        reference_line AS line,
        item_id AS example
    FROM {{ ref('scored') }}
    WHERE answer = missing_code() OR ({{ abstains_below | literal }} AND is_label(answer) AND confidence IS NULL)
)

SELECT
    pairs.owner,
    found.check_name,
    1 AS n,
    found.line,
    found.example
FROM found
INNER JOIN {{ source('pairs') }} ON found.pair = pairs.pair
UNION ALL
-- The commonest text comes first.
SELECT
    pairs.owner,
    'no_invalid_predictions' AS check_name,
    count(*) AS n,
    -count(*) AS line,
    format('{} ({:,}, such as {}{})', quoted(scored.raw_prediction), count(*), min(scored.item_id), if(
        trim(lower(scored.raw_prediction), ' .') IN (
            SELECT words.label_key FROM {{ source('reference_words') }} AS words
            WHERE words.code = unanswerable_code()
        ),
        ': it is the references'' word for unanswerable, so add it to `abstain` in the rubric',
        ''
    )) AS example
FROM {{ ref('scored') }}
INNER JOIN {{ source('pairs') }} ON scored.pair = pairs.pair
WHERE scored.answer = invalid_code()
GROUP BY pairs.owner, scored.raw_prediction
