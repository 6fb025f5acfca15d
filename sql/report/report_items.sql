-- The items that the page carries: the head of each failure queue, and the first few of each cell drawn.
-- `rank` is that of the view `failures`, and NULL past the head.
-- Grain: card, item_id, trial.
WITH items AS (
    SELECT
        panels.card,
        outcomes.outcome,
        outcomes.reference,
        outcomes.predicted,
        {
            'cost': -coalesce(outcomes.cost, 0),
            'kind': list_position([{{ outcomes | map('literal') | join(', ') }}], outcomes.outcome),
            'item_id': outcomes.item_id,
            'trial': outcomes.trial
        } AS place,
        {
            'cost': outcomes.cost,
            'unit': outcomes.unit,
            'score': outcomes.score,
            'confidence': outcomes.confidence,
            'chosen': [
                {% for name in names %}left(outcomes.{{ name | identifier }}, {{ width }} + 1),{% endfor %}
            ]::VARCHAR[]
        } AS facts
    FROM {{ source('outcomes') }}
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
),

-- One pass over the items: the head of a queue lies among the heads of its cells.
heads AS (
    SELECT
        card,
        outcome,
        reference,
        predicted,
        min_by({ 'place': place, 'facts': facts }, place, {{ most }}) AS head
    FROM items
    GROUP BY card, outcome, reference, predicted
),

candidates AS (
    SELECT
        * EXCLUDE (head),
        unnest(head) AS item,
        generate_subscripts(head, 1) AS place_in_cell,
        outcome NOT IN ('correct', 'correct_abstention')
        AND (outcome != 'missing' OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong') AS is_failure
    FROM heads
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY card, is_failure ORDER BY item.place) AS place_in_queue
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
    card,
    if(is_failure AND place_in_queue <= {{ most }}, place_in_queue, NULL) AS rank,
    item.place.item_id,
    item.place.trial,
    reference,
    predicted,
    outcome,
    unnest(item.facts)
FROM ranked
LEFT JOIN samples USING (card, reference, predicted)
WHERE rank IS NOT NULL OR place_in_cell <= n_kept
ORDER BY card, item.place
