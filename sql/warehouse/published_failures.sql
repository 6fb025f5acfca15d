-- The wrong items, ranked by cost, then by kind of mistake.
-- Grain: model_version, reference_version, item_id.
SELECT
    *,
    row_number() OVER (
        PARTITION BY model_version, reference_version, rubric_version, split
        ORDER BY
            coalesce(cost, 0) DESC,
            list_position([{{ outcomes | map('literal') | join(', ') }}], outcome) ASC,
            item_id ASC,
            trial ASC
    ) AS rank
FROM {{ source('outcomes') }}
WHERE outcome NOT IN ('correct', 'correct_abstention'{% if exclude_missing %}, 'missing'{% endif %})
