-- How many items a pass reads, whether any has several trials, and whether any has a score to judge.
-- Grain: one row.
SELECT
    count(*) AS n_rows,
    coalesce(min(share) < 1, FALSE) AS has_trials,
    {{ has_label_scores | literal }} AS has_label_scores,
    {% if has_numbers %}
        (SELECT count(score) + count(confidence) > 0 FROM {{ ref('scored') }}) AS has_scores
    {% else %}
        FALSE AS has_scores
    {% endif %}
FROM {{ ref('sample') }}
