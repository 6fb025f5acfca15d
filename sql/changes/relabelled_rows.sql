-- The newer version's rows for the items that both versions label, with one version's labels.
-- Grain: item_id.
{% set labelling = ['reference'] + ['reference_labels', 'undecided_labels'] * multi_label %}
SELECT
    later_rows.* REPLACE (
        {% for name in labelling %}
            {{ view }}.{{ name }} AS {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    )
FROM {{ source('later_rows') }}
INNER JOIN {{ source('earlier_rows') }} ON later_rows.item_id = earlier_rows.item_id
WHERE later_rows.reference IS NOT NULL AND earlier_rows.reference IS NOT NULL AND earlier_rows.is_scored
