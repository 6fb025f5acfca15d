-- Scored splits with their weight on a few items, or with few items of a label.
-- Grain: split, and a weighting or a label.
WITH support AS (
    SELECT
        split,
        {{ 'listed.code' if multi_label else 'reference' }} AS label,
        sum(n_rows) AS n_items
    FROM {{ ref('reference_kinds') }}
    {% if multi_label %}
        -- An empty set still shows that its split is scored.
        CROSS JOIN unnest(list_append(reference_labels, NULL)) AS listed (code)
    {% endif %}
    WHERE is_scored AND reference IS NOT NULL
    GROUP BY split, label
)

SELECT
    '' AS owner,
    'classes_have_support' AS check_name,
    1 AS n,
    coalesce(support.n_items, 0) AS line,
    format('{} in {} ({})', classes.name, splits.split, coalesce(support.n_items, 0)) AS example
FROM (SELECT DISTINCT support.split FROM support) AS splits
CROSS JOIN {{ source('classes') }}
LEFT JOIN support ON splits.split = support.split AND classes.class = support.label
WHERE classes.level = 'label' AND coalesce(support.n_items, 0) < {{ limits.MIN_SUPPORT }}
{% if is_weighted %}
    UNION ALL
    SELECT
        '' AS owner,
        'weights_are_even' AS check_name,
        1 AS n,
        0 AS line,
        format(
            '{} in {} ({:,} items count as {:,.0f})', weighting, split, n_items, ratio(total ** 2, squares)
        ) AS example
    FROM {{ ref('split_weights') }}
    WHERE is_scored AND ratio(total ** 2, squares) < {{ limits.MIN_EFFECTIVE_SHARE }} * n_items
{% endif %}
