-- The whole-set figures of every scorecard, those of each depth, and those of `positive`.
-- Grain: card, metric, class.
SELECT
    cards.card,
    metrics.metric,
    metrics.class,
    metrics.value,
    metrics.ci_low,
    metrics.ci_high,
    metrics.n_items,
    metrics.note
FROM {{ source('metrics') }}
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, split, weighting)
WHERE
    metrics.slice = '(all)' AND CASE
        WHEN metrics.metric NOT IN ({{ names | map('literal') | join(', ') }})
            THEN metrics.class IN ('(all)', {{ positive | literal }}) OR metrics.metric = 'level_accuracy'
        -- A label's own scores stand for the model only where they rank it.
        WHEN {{ multi_label | literal }} AND metrics.metric = cards.ranked_by AND metrics.metric != 'macro_roc_auc'
            THEN metrics.class = {{ positive | literal }}
        ELSE metrics.class = '(all)'
    END
