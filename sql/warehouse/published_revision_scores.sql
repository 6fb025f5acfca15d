-- Each revision's scorecard on today's labels, with the figure that ranks the models, and what it changed.
-- Grain: model_version, reference_version, split, revision.
SELECT
    revisions.*,
    cards.* EXCLUDE (object, split),
    coalesce(sizes.n_items, 0) AS n_scored,
    ranked.value,
    ranked.ci_low,
    ranked.ci_high,
    (
        SELECT count(DISTINCT edits.item_id) FROM warehouse.main.{{ source('label_edits') }} AS edits
        WHERE
            edits.reference_version = revisions.reference_version AND edits.split = revisions.split
            AND edits.edit > revisions.last_edit
    ) AS n_edited_since
FROM {{ source('revision_rows') }} AS revisions
INNER JOIN {{ source('stored_results') }} AS cards ON revisions.object = cards.object AND revisions.split = cards.split
LEFT JOIN {{ source('stored_metrics') }} AS sizes
    ON
        cards.object = sizes.object AND cards.split = sizes.split
        AND sizes.metric = 'strict_accuracy' AND sizes.weighting = 'none' AND sizes.slice = '(all)'
LEFT JOIN {{ source('stored_metrics') }} AS ranked
    ON
        cards.object = ranked.object AND cards.split = ranked.split AND cards.weighting = ranked.weighting
        AND ranked.metric = {{ metric | literal }} AND ranked.class = {{ class_name | literal }}
        AND ranked.slice = '(all)'
