-- One model's headline figures on the same items, under the older and the newer labels.
-- Grain: split, weighting, metric.
SELECT
    newer.split,
    newer.weighting,
    wanted.name AS metric,
    newer.class,
    wanted.direction,
    older.value AS from_value,
    newer.value AS to_value,
    whole.n_items,
    md5({{ batches | join('/') | literal }}) AS coverage
FROM {{ source('later_rows_metrics') }} AS newer
INNER JOIN {{ source('earlier_rows_metrics') }} AS older USING (pair, split, weighting, metric, class)
INNER JOIN (
    VALUES
    {% for figure in figures %}
        ({{ figure | map('literal') | join(', ') }}){{ ',' if not loop.last }}
    {% endfor %}
) AS wanted (name, metric, class, direction) ON newer.metric = wanted.metric AND newer.class = wanted.class
INNER JOIN {{ source('later_rows_metrics') }} AS whole
    ON
        newer.pair = whole.pair AND newer.split = whole.split
        AND whole.weighting = 'none' AND whole.metric = 'missing_rate'
WHERE newer.pair = {{ pair }}
