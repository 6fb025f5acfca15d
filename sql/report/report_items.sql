-- The items that the page carries: the head of each failure queue, and the first few of each cell drawn.
-- `rank` is that of the view `failures`, and NULL past the head.
-- Grain: card, item_id, trial.
WITH items AS (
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
            cost := outcomes.cost,
            unit := outcomes.unit,
            score := outcomes.score,
            confidence := outcomes.confidence
        ) AS item
    FROM {{ source('outcomes') if names else source('internal.outcomes') }} AS outcomes
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
),

-- One pass over the items: the head of a queue lies among the heads of its cells.
heads AS (
    SELECT
        card,
        outcome,
        reference,
        predicted,
        min(item, {{ most }}) AS head
    FROM items
    GROUP BY card, outcome, reference, predicted
),

candidates AS (
    SELECT
        * EXCLUDE (head),
        unnest(head, max_depth := 2),
        generate_subscripts(head, 1) AS place_in_cell,
        list_position([{{ outcomes | map('literal') | join(', ') }}], outcome) AS kind,
        outcome NOT IN ('correct', 'correct_abstention')
        AND (outcome != 'missing' OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong') AS is_failure
    FROM heads
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY card, is_failure ORDER BY saving, kind, item_id, trial) AS place_in_queue
    FROM candidates
),

samples AS (
    SELECT
        card,
        reference,
        predicted,
        least(25, greatest(3, {{ most }} // 2 // count(*) OVER (PARTITION BY card))) AS n_kept
    FROM {{ ref('report_cells') }}
)

SELECT
    ranked.* EXCLUDE (saving, kind, place_in_cell, place_in_queue, is_failure),
    if(is_failure AND place_in_queue <= {{ most }}, place_in_queue, NULL) AS rank
FROM ranked
LEFT JOIN samples USING (card, reference, predicted)
WHERE rank IS NOT NULL OR place_in_cell <= n_kept
ORDER BY card, saving, kind, item_id, trial
