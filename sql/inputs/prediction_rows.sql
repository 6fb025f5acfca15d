-- The rows of some models. `content` is a hash of all that a row says about its item.
-- `copy` ends the names of the sources, for the rows that are checked or compared with an earlier revision.
-- Grain: owner, position, line; or owner, item_id, trial with `dedupe`, which prefers a call that worked.
SELECT
    parts.owner,
    parts.position,
    parts.place,
    parts.answer_source,
    parts.has_score,
    stored.line,
    stored.item_id,
    stored.trial,
    stored.is_failed,
    stored.raw_prediction,
    stored.label_key,
    stored.blank_is_missing,
    stored.score,
    stored.confidence,
    stored.probabilities,
    {{ 'stored.pred_ranked_labels' if has_lists else 'NULL::VARCHAR' }} AS ranked_labels,
    hash(
        stored.trial,
        stored.label_key,
        stored.blank_is_missing AND stored.label_key IS NULL,
        stored.score,
        stored.confidence,
        ranked_labels,
        list_sort(map_entries(stored.probabilities))
    ) AS content
FROM {{ source('stored_predictions' ~ copy) }} AS stored
INNER JOIN {{ source('prediction_rows_parts' ~ copy) }} AS parts
    ON {% if is_one_part %}TRUE{% else %}stored.object = parts.object{% endif %}
{% if dedupe %}
    QUALIFY
        row_number() OVER (
            PARTITION BY parts.owner, stored.item_id, stored.trial
            ORDER BY stored.is_failed, parts.position, stored.line
        ) = 1
{% endif %}
