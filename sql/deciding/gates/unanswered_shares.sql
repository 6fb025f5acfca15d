-- How much of the references one model leaves without an answer, and how much of that none of a gate's
-- rules counts against it. `scored` has every batch that was offered, also those that it skipped.
-- Grain: split, weighting, slice, slice_value, subset.
WITH kinds AS (
    SELECT
        scored.*,
        if(skipped_batches.batch IS NULL, scored.outcome::VARCHAR, 'skipped') AS kind
    FROM {{ ref('scored') }} AS scored
    LEFT JOIN {{ source('skipped_batches') }} AS skipped_batches ON scored.batch = skipped_batches.batch
),

marked AS (
    SELECT
        scored.*,
        coalesce(
            FALSE
            {% for rule in counting_rules %}
                OR (
                    scored.split = {{ rule.split | literal }}
                    AND scored.kind IN ({{ rule.kinds | map('literal') | join(', ') }})
                    AND {{ rule.weight }} > 0
                    {% if rule.is_cost %}AND scored.cost > 0{% endif %}
                    {% if rule.batches %}
                        AND scored.batch IN ({{ rule.batches | map('literal') | join(', ') }})
                    {% endif %}
                    {% if rule.codes and multi_label %}
                        AND scored.reference IN (
                            SELECT label_sets.code FROM {{ ref('label_sets') }}
                            WHERE list_has_any(label_sets.labels, {{ rule.codes | list }})
                        )
                    {% elif rule.codes %}
                        AND scored.reference IN ({{ rule.codes | join(', ') }})
                    {% endif %}
                    {% if rule.column %}AND scored.{{ rule.column }} = {{ rule.value | literal }}{% endif %}
                    {% if rule.capability is not none %}
                        AND scored.item_id IN (
                            SELECT test_rows.item_id FROM {{ ref('test_rows') }} AS test_rows
                            WHERE test_rows.test_type = 'MFT' AND test_rows.capability = {{ rule.capability | literal }}
                        )
                    {% endif %}
                )
            {% endfor %},
            FALSE
        ) AS is_counted,
        unnest([
            {% for name, column in slices %}{ 'slice': {{ name | literal }}, 'slice_value': scored.{{ column }} },
            {% endfor %}
            { 'slice': '(all)', 'slice_value': '(all)' }
        ], recursive := TRUE)
    FROM kinds AS scored
),

subsets AS (
    SELECT
        *,
        '(all)' AS subset
    FROM marked
    UNION ALL
    SELECT
        marked.*,
        gated_subsets.subset
    FROM marked
    INNER JOIN {{ ref('gated_sets') if multi_label else source('gated_subsets') }} AS gated_subsets
        ON marked.reference = gated_subsets.code
)

{% for name in weighting_names %}
    {% set w = 'weight_' ~ loop.index0 %}
    SELECT
        split,
        {{ name | literal }} AS weighting,
        slice,
        slice_value,
        subset,
        sum(share) FILTER (kind IN ('skipped', 'missing', 'invalid')) AS n_unanswered,
        ratio(fsum({{ w }}) FILTER (kind = 'skipped'), fsum({{ w }})) AS skipped,
        ratio(fsum({{ w }}) FILTER (kind = 'missing' AND is_excluded), fsum({{ w }}) FILTER (kind != 'skipped'))
            AS excluded,
        ratio(fsum({{ w }}) FILTER (kind IN ('skipped', 'missing', 'invalid')), fsum({{ w }})) AS unanswered,
        ratio(fsum({{ w }}) FILTER (kind = 'abstained'), fsum({{ w }}) FILTER (is_label(reference))) AS abstained,
        coalesce(list(DISTINCT kind) FILTER (NOT is_counted AND {{ w }} > 0), []) AS uncounted
    FROM subsets
    GROUP BY split, slice, slice_value, subset
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
