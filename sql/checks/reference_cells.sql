-- One column of the references, on the rows that need it. An unlabelled row needs only an id.
-- A value is odd if scoring could make nothing of it. That decides only how fully it is listed.
-- `uses` has the numbers of the weightings that read the column.
-- Grain: position, line.
SELECT
    item_id,
    place,
    line,
    {% if column == 'label' %}
        label_key AS value,
        reference IS NULL AS is_odd,
        label AS cell
    {% elif column == 'split' %}
        coalesce(split, split_text) AS value,
        split IS NULL AS is_odd,
        split_text AS cell
    {% elif column == 'unanswerable' %}
        CASE WHEN is_flagged THEN 'yes' WHEN NOT is_flagged THEN 'no' ELSE flag_text END AS value,
        is_flagged IS NULL AS is_odd,
        flag_text AS cell
    {% elif column == 'group' %}
        coalesce(group_{{ uses[0] }}, group_text_{{ uses[0] }}) AS value,
        {% for i in uses %}group_{{ i }} IS NULL{{ ' OR ' if not loop.last }}{% endfor %} AS is_odd,
        group_text_{{ uses[0] }} AS cell
    {% elif column == 'weight' %}
        amount_{{ uses[0] }} AS value,
        NOT is_amount(amount_{{ uses[0] }}) AS is_odd,
        weight_text_{{ uses[0] }} AS cell
    {% else %}
        multiplier AS value,
        NOT is_amount(multiplier) AS is_odd,
        multiplier_text AS cell
    {% endif %}
FROM reference_rows
{% if column == 'label' %}
    WHERE is_labelled AND is_flagged IS NOT TRUE
{% elif column != 'unanswerable' %}
    WHERE is_labelled
{% endif %}
