-- What is known of a pool without any label: its groups, the rows that its sample or the model has not reached,
-- and the model's non-answers on the rest. `covered` has every batch that was offered.
-- `absent` is the share of the unlabelled rows that have no prediction.
-- Grain: split, weighting, slice, slice_value.
WITH weighed AS (
    SELECT
        {% for weighting in weightings %}
            {% set i = loop.index0 %}
            {% if weighting.shares %}
                amount_{{ i }} / count(*) OVER (PARTITION BY split, group_{{ i }})
            {% elif weighting.per_unit %}
                1 / count(*) OVER (PARTITION BY split, unit)
            {% else %}
                if(is_amount(amount_{{ i }}), amount_{{ i }}, 0)
            {% endif %} AS weight_{{ i }},
        {% endfor %}
        *
    FROM {{ ref('pool_rows') }}
),

marked AS (
    SELECT
        pool.*,
        coalesce(answers.share, 1) AS share,
        coalesce(answers.predicted, missing_code()) AS predicted,
        skipped.batch IS NOT NULL AS is_skipped,
        unreached.batch IS NOT NULL
        {% if drawn_splits %}
            OR (pool.split IN ({{ drawn_splits | map('literal') | join(', ') }}) AND design.item_id IS NULL)
        {% endif %} AS is_uncovered,
        NOT is_skipped AND NOT is_uncovered AS is_inside,
        unnest([
            {% for name, column in slices %}{ 'slice': {{ name | literal }}, 'slice_value': pool.{{ column }} },
            {% endfor %}
            { 'slice': '(all)', 'slice_value': '(all)' }
        ], recursive := TRUE)
    FROM weighed AS pool
    INNER JOIN {{ source('covered') }} ON pool.batch = covered.batch
    LEFT JOIN {{ source('skipped_batches') }} AS skipped ON pool.batch = skipped.batch
    LEFT JOIN {{ source('unreached_batches') }} AS unreached
        ON pool.split = unreached.split AND pool.batch = unreached.batch
    {% if drawn_splits %}
        LEFT JOIN {{ source('design') }} ON pool.item_id = design.item_id
    {% endif %}
    LEFT JOIN {{ ref('answers') }} ON pool.item_id = answers.item_id
)

{% for name in weighting_names %}
    {% set w = 'share * weight_' ~ loop.index0 %}
    SELECT
        split,
        {{ name | literal }} AS weighting,
        slice,
        slice_value,
        fsum(share) AS n_rows,
        bool_and(is_labelled) AS is_all_labelled,
        avg((predicted = missing_code())::INTEGER) FILTER (is_inside AND NOT is_labelled) AS absent,
        ratio(fsum({{ w }}) FILTER (is_uncovered), fsum({{ w }})) AS uncovered,
        ratio(fsum({{ w }}) FILTER (is_skipped), fsum({{ w }})) AS skipped,
        fsum({{ w }}) FILTER (is_inside) AS inside,
        ratio(fsum({{ w }}) FILTER (is_inside AND predicted = missing_code()), inside) AS missing_rate,
        ratio(fsum({{ w }}) FILTER (is_inside AND predicted = invalid_code()), inside) AS invalid_rate,
        ratio(fsum({{ w }}) FILTER (is_inside AND predicted = abstained_code()), inside) AS abstention_rate
    FROM marked
    GROUP BY split, slice, slice_value
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
