-- The wrong items, ranked by cost, then by kind of mistake. `with_earlier`, each revision has its own ranks.
-- Grain: model_version, reference_version, item_id.
SELECT
    *,
    row_number() OVER (
        PARTITION BY model_version, reference_version, rubric_version, split{% if with_earlier %}, revision{% endif %}
        ORDER BY
            coalesce(cost, 0) DESC,
            list_position([{{ outcomes | map('literal') | join(', ') }}], outcome) ASC,
            item_id ASC,
            trial ASC
    ) AS rank
FROM {{ source('revision_outcomes' if with_earlier else 'outcomes') }}
WHERE outcome NOT IN ('correct', 'correct_abstention'{% if exclude_missing %}, 'missing'{% endif %})
