-- How often each label and bucket was missed, and how often added, unweighted.
-- Grain: card, level, class.
SELECT
    panels.card,
    counts.level,
    counts.class,
    round(counts.fn)::BIGINT AS fn,
    round(counts.fp)::BIGINT AS fp
FROM {{ source('class_counts') }} AS counts
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
WHERE counts.slice = '(all)' AND counts.weighting = 'none'
