-- The figures of each cut by the three methods. Where the labels are in doubt, they give their own figure
-- with no interval, and correct nothing.
-- Grain: pair, split, slice, slice_value, metric, class, method.
{% set cut = 'pair, split, slice, slice_value' %}
WITH own AS (
    SELECT
        *,
        1 - fsum(value) FILTER (level = 'label') OVER (PARTITION BY {{ cut }}) AS unsaid
    FROM {{ ref('own_rates') }}
),

figures AS (
    SELECT
        if(classes.level = 'bucket' AND formula != 'share', 'bucket_', '') || formula AS metric,
        coalesce(classes.name, '(all)') AS class,
        coalesce(classes.level, 'all') AS level,
        coalesce(classes.class, -1) AS class_number,
        position,
        undefined
    FROM (
        SELECT
            unnest([{{ names | map('literal') | join(', ') }}]) AS formula,
            unnest(range({{ names | length }})) AS position
    ) AS asked
    INNER JOIN (
        SELECT
            metric AS formula,
            level != 'all' AS has_class,
            undefined
        FROM {{ source('metric_names') }}
    ) AS declared USING (formula)
    LEFT JOIN {{ source('classes') }} ON declared.has_class
),

sampled AS (
    SELECT DISTINCT {{ cut }}, n_labelled, n_skipped FROM {{ ref('stratified_estimates') }}
),

covered AS (
    SELECT {{ cut }}, whole(fsum(n_rows)) AS n_covered FROM {{ ref('pool_cuts') }}
    GROUP BY ALL
),

cuts AS (
    SELECT
        {{ cut }},
        n_pool,
        doubts.doubt,
        coalesce(n_labelled, 0) AS n_labelled,
        coalesce(n_skipped, 0) AS n_skipped,
        coalesce(n_covered, 0) AS n_covered,
        n_pool - coalesce(covered.n_covered, 0) AS n_late
    FROM (SELECT DISTINCT {{ cut }}, n_pool FROM own) AS sized
    INNER JOIN {{ source('doubts') }} USING (split)
    LEFT JOIN sampled USING ({{ cut }})
    LEFT JOIN covered USING ({{ cut }})
),

-- An abstention that has no cost yet leaves the mean of costs open.
unpriced AS (
    SELECT subject AS pair FROM {{ ref('judged_cases') }}
    WHERE NOT is_excluded AND {{ 'price_a + price_b' if is_paired else 'price' }} IS NULL
),

labelled AS (
    SELECT
        cuts.*,
        figures.*,
        methods.method,
        found.* EXCLUDE (method, {{ cut }}, metric, class, level, n_labelled, n_skipped),
        CASE
            WHEN cuts.doubt IS NOT NULL AND (methods.method = 'corrected' OR cuts.n_labelled = 0) THEN cuts.doubt
            WHEN cuts.n_covered = 0 THEN 'too few labels of its own (0): its rows came after the sample'
            WHEN cuts.n_labelled = 0 THEN 'too few labels of its own (0)'
            WHEN found.value IS NULL THEN 'among the labelled items, ' || figures.undefined
            WHEN figures.metric = 'expected_cost' AND cuts.pair IN (SELECT unpriced.pair FROM unpriced)
                THEN 'the model abstains, and that has no cost yet: set `abstained` under `costs` in the rubric'
        END AS reason
    FROM cuts
    CROSS JOIN figures
    CROSS JOIN (VALUES ('labels_only'), ('corrected')) AS methods (method)
    LEFT JOIN (SELECT * REPLACE (coalesce(level, 'all') AS level) FROM {{ ref('stratified_estimates') }}) AS found
        USING (method, {{ cut }}, metric, class, level)
)

SELECT
    {{ cut }},
    metric,
    class,
    level,
    method,
    {% for column in ['ci_low', 'ci_high', 'std_error', 'floor_error', 'skip_margin'] %}
        if(reason IS NULL AND doubt IS NULL, {{ column }}, NULL) AS {{ column }},
    {% endfor %}
    if(reason IS NULL, value, NULL) AS value,
    n_labelled,
    coalesce(n_units, 0) AS n_units,
    if(n_covered > 0, n_covered, n_pool) AS n_pool,
    coalesce(reason, nullif(concat_ws(
        '; ',
        if(doubt IS NULL, NULL, 'of the labelled rows alone, and no estimate for the pool'),
        if(n_labelled < least({{ few_labels }}, n_covered), format('too few labels of its own ({})', n_labelled), NULL),
        if(n_skipped > 0, format('allows for {:,} skipped', n_skipped), NULL),
        if(n_late > 0, format('leaves out {:,} that came after the sample', n_late), NULL)
    ), '')) AS note,
    position,
    class_number
FROM labelled
UNION ALL BY NAME
SELECT
    {{ cut }},
    'share' AS metric,
    class_name AS class,
    level,
    'model_only' AS method,
    value,
    0 AS n_labelled,
    0 AS n_units,
    n_pool,
    {{ -1 if is_paired else 0 }} AS position,
    own.class AS class_number,
    {% if is_paired %}
        NULL AS note
    {% else %}
        if(unsaid > 0.0005, format('the model gave no label for {:.1f}% of the rows', 100 * unsaid), NULL) AS note
    {% endif %}
FROM own
