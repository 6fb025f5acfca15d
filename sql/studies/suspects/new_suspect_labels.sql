-- The references in doubt, ranked by how far the best other label leads them in the vote. Where both
-- the models and the annotators judged an item, each panel has half of that vote.
-- Grain: item_id.
WITH annotator_votes AS (
    SELECT
        item_id,
        value AS label,
        sum(count(*)) OVER (PARTITION BY item_id) AS n_annotators,
        count(*) / n_annotators AS backing
    FROM {{ ref('annotator_judgments') }}
    WHERE field = 'label' AND value IS NOT NULL
    GROUP BY item_id, value
),

votes AS (
    SELECT
        *,
        label != reference AS is_rival,
        round(coalesce(support, 0) + coalesce(backing, 0), 9) AS vote
    FROM {{ ref('model_votes') }}
    FULL OUTER JOIN annotator_votes USING (item_id, label)
    INNER JOIN {{ ref('open_items') }} USING (item_id)
    WHERE reference IS NOT NULL AND is_decided
),

tallied AS (
    SELECT
        item_id,
        split,
        batch,
        unit,
        reference,
        first(label ORDER BY vote DESC, label ASC) FILTER (is_rival) AS rival_label,
        max(vote) FILTER (is_rival) - coalesce(max(vote) FILTER (NOT is_rival), 0) AS margin,
        sign(count(support)) + sign(count(backing)) AS n_panels,
        coalesce(max(n_models), 0) AS n_models,
        1 - max(share_right) AS share_wrong,
        max(discrimination) AS discrimination,
        coalesce(max(n_annotators), 0)::BIGINT AS n_annotators,
        count(backing) AS n_annotated_labels,
        count(backing) FILTER (NOT is_rival) > 0 AS is_backed
    FROM votes
    GROUP BY item_id, split, batch, unit, reference
    HAVING bool_or(is_rival)
),

explained AS (
    SELECT
        tallied.*,
        suspects_by_chance.*,
        round((1 + tallied.margin / n_panels) / 2, 9) AS suspicion,
        concat_ws(
            '; ',
            model_doubts.reason,
            if(n_annotated_labels > 1, 'annotators are split', NULL),
            if(n_annotators > 0 AND NOT is_backed, 'no annotator chose the reference', NULL)
        ) AS reason
    FROM tallied
    LEFT JOIN {{ ref('model_doubts') }} AS model_doubts ON tallied.item_id = model_doubts.item_id
    LEFT JOIN {{ ref('suspects_by_chance') }} AS suspects_by_chance ON model_doubts.item_id IS NOT NULL
)

SELECT
    row_number() OVER (ORDER BY suspicion DESC, n_models + n_annotators DESC, item_id ASC) AS rank,
    item_id,
    split,
    batch,
    unit,
    reference,
    if(margin > 0, rival_label, reference) AS likely_label,
    rival_label,
    suspicion,
    reason,
    n_models,
    share_wrong,
    discrimination,
    n_annotators,
    n_by_chance,
    beats_chance,
    note
FROM explained
WHERE reason != ''
