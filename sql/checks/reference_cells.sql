-- Reference rows with a cell that cannot be used. An unlabelled row needs only an id.
WITH faults AS (
    SELECT
        *,
        [
            if(NOT is_labelled, ['items_are_labelled', NULL], NULL),
            if(is_labelled AND reference IS NULL, ['labels_are_in_rubric', quoted(label)], NULL),
            if(is_flagged IS NULL, ['flags_are_known', quoted(flag_text)], NULL),
            if(is_labelled AND split IS NULL, ['splits_are_known', quoted(split_text)], NULL),
            if(is_labelled AND {{ has_unit | literal }} AND unit IS NULL, ['units_are_present', NULL], NULL),
            {% for weighting in weightings %}
                {% set i = loop.index0 %}
                {% if weighting.by %}
                    if(is_labelled AND amount_{{ i }} IS NULL, [
                        'groups_have_weights', {{ weighting.by | literal }} || ' ' || quoted(group_text_{{ i }})
                    ], NULL),
                {% elif weighting.column %}
                    if(is_labelled AND NOT is_amount(amount_{{ i }}), [
                        'weights_are_valid', {{ weighting.column | literal }} || ' ' || quoted(weight_text_{{ i }})
                    ], NULL),
                {% endif %}
            {% endfor %}
            if(is_labelled AND NOT is_amount(multiplier), ['multipliers_are_valid', quoted(multiplier_text)], NULL)
        ] AS found
    FROM reference_rows
    -- Building the list is slow, so sound rows are set aside first.
    WHERE NOT coalesce(
        reference IS NOT NULL AND is_flagged IS NOT NULL AND split IS NOT NULL AND unit IS NOT NULL
        {% for weighting in weightings %}AND is_amount(amount_{{ loop.index0 }}) {% endfor %}
        AND is_amount(multiplier), FALSE
    )
),

listed AS (
    SELECT
        *,
        -- Two weightings may share a column.
        unnest(list_distinct(found)) AS fault
    FROM faults
)

SELECT
    '' AS owner,
    fault[1] AS check_name,
    1 AS n,
    line,
    coalesce(item_id, 'no id') || ' (' || concat_ws(': ', place || ' ' || line, fault[2]) || ')' AS example
FROM listed
WHERE fault IS NOT NULL
