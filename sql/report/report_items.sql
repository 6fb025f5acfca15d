-- The items that the page carries: the head of each failure queue, and the first few of each cell drawn.
-- `rank` is that of the view `failures`, and NULL past the head. Only of the cards from `first` to `last`.
-- Grain: card, item_id, trial.
WITH items AS NOT MATERIALIZED (
    SELECT
        panels.card,
        outcomes.outcome,
        outcomes.reference,
        outcomes.predicted,
        -- The first three fields give the order within a cell, and no two items share them.
        struct_pack(
            saving := -coalesce(outcomes.cost, 0),
            item_id := outcomes.item_id,
            trial := outcomes.trial,
            {% if names %}
                chosen := [
                    {% for name in names %}left(outcomes.{{ name | identifier }}, {{ width }} + 1),{% endfor %}
                ],
            {% endif %}
            reference := outcomes.reference,
            predicted := outcomes.predicted,
            {% if multi_label %}
                missed := outcomes.missed,
                added := outcomes.added,
            {% endif %}
            cost := outcomes.cost,
            unit := outcomes.unit,
            score := outcomes.score,
            confidence := outcomes.confidence
        ) AS item
    FROM {{ source('outcomes') if names else source('internal.outcomes') }} AS outcomes
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
    WHERE panels.card BETWEEN {{ first }} AND {{ last }}
),

samples AS (
    SELECT
        card,
        reference,
        predicted,
        least({{ most_in_cell }}, greatest(3, {{ most }} // 2 // count(*) OVER (PARTITION BY card))) AS n_kept
    FROM {{ ref('report_cells') }}
    WHERE depth = 0 AND NOT {{ multi_label | literal }}
),

-- Each group sets aside room for all of its head, so there are no groups for the cells that are not drawn.
heads AS (
    SELECT
        card,
        outcome,
        TRUE AS is_queued,
        min(item, {{ most }}) AS head
    FROM items
    WHERE
        outcome NOT IN ('correct', 'correct_abstention')
        AND (outcome != 'missing' OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong')
    GROUP BY card, outcome
    UNION ALL
    SELECT
        card,
        outcome,
        FALSE AS is_queued,
        list_slice(min(item, {{ [most, most_in_cell] | min }}), 1, n_kept) AS head
    FROM items
    INNER JOIN samples USING (card, reference, predicted)
    GROUP BY card, outcome, reference, predicted, n_kept
),

candidates AS (
    SELECT
        * EXCLUDE (head),
        unnest(head, max_depth := 2),
        list_position([{{ outcomes | map('literal') | join(', ') }}], outcome) AS kind
    FROM heads
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY card, is_queued ORDER BY saving, kind, item_id, trial) AS place,
        if(is_queued AND place <= {{ most }}, place, NULL) AS rank
    FROM candidates
)

SELECT * EXCLUDE (saving, kind, place, is_queued)
FROM ranked
WHERE rank IS NOT NULL OR NOT is_queued
QUALIFY row_number() OVER (PARTITION BY card, item_id, trial ORDER BY is_queued DESC) = 1
ORDER BY card, saving, kind, item_id, trial
