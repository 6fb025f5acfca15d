-- Each prediction as a code. `answer` is what the model said, and `predicted` is what counts once
-- an answer with too little confidence is withdrawn. An item's trials each have an equal `share` of it.
-- Without `has_numbers`, no file has a score, a confidence or a probability.
-- `ranking` has the model's first five labels, in the form that the macro `place_of` reads.
-- Grain: pair, item_id, trial.
WITH given AS (
    SELECT
        pairs.pair,
        {% if has_numbers %}
            pairs.threshold,
            pairs.abstain_below,
            sides.positive_code,
            sides.negative_code,
            pairs.rethresholds OR stored.answer_source = 'score' AS uses_threshold,
            {% if multi_label %}
                NULL::DOUBLE AS score,
            {% else %}
                if(stored.has_score, stored.score, list_sum(
                    list_transform(sides.positive_columns, lambda name: stored.probabilities[name])
                )) AS score,
            {% endif %}
            -- Of equal probabilities, the first column's wins.
            if(
                stored.answer_source = 'probabilities' AND list_max(map_values(stored.probabilities)) IS NOT NULL,
                map_keys(stored.probabilities)[
                    list_position(map_values(stored.probabilities), list_max(map_values(stored.probabilities)))
                ],
                NULL
            ) AS likeliest,
        {% endif %}
        stored.* EXCLUDE (score)
    FROM {{ ref('prediction_rows') }} AS stored
    INNER JOIN {{ source('pairs') }} ON stored.owner = pairs.owner
    {% if has_numbers %}
        CROSS JOIN (
            SELECT
                list(column_key) FILTER (is_positive) AS positive_columns,
                min(code) FILTER (is_positive) AS positive_code,
                min(code) FILTER (NOT is_positive) AS negative_code
            FROM {{ source('labels') }}
        ) AS sides
    {% endif %}
),

coded AS (
    SELECT
        given.*,
        coalesce(by_label.code{% if has_numbers %}, by_column.code{% endif %}) AS given_code,
        CASE
            {% if has_numbers and multi_label %}
                WHEN given.uses_threshold AND list_max(map_values(given.probabilities)) IS NOT NULL
                    THEN coalesce(flagged.code, set_code([], []))
                -- No score is no answer, whatever a blank label means.
                WHEN given.answer_source = 'score' AND NOT given.blank_is_missing THEN abstained_code()
            {% elif has_numbers %}
                WHEN given.uses_threshold AND given.score >= given.threshold THEN given.positive_code
                WHEN given.uses_threshold AND given.score < given.threshold THEN given.negative_code
            {% endif %}
            WHEN given_code IS NOT NULL THEN given_code
            WHEN given.label_key IS NOT NULL THEN invalid_code()
            WHEN given.blank_is_missing THEN missing_code()
            ELSE {{ 'set_code([], [])' if blank_is_none else 'abstained_code()' }}
        END::{{ code_type }} AS answer
    FROM given
    LEFT JOIN {{ ref('answer_sets') if multi_label else source('answer_words') }} AS by_label
        ON given.label_key = by_label.label_key
    {% if has_numbers and multi_label %}
        LEFT JOIN {{ ref('flagged_sets') }} AS flagged
            ON
                given.pair = flagged.pair AND given.item_id = flagged.item_id
                AND given.trial IS NOT DISTINCT FROM flagged.trial
    {% endif %}
    {% if has_numbers %}
        LEFT JOIN {{ source('answer_words') }} AS by_column ON given.likeliest = by_column.column_key
    {% endif %}
)

SELECT
    pair,
    item_id,
    raw_prediction,
    answer,
    {% if has_ranks %}
        if(ranked_labels IS NULL, first_columns(probabilities), first_words(ranked_labels)) AS ranking,
    {% endif %}
    {% if has_trials %}
        trial,
        1 / count(*) OVER (PARTITION BY pair, item_id) AS share,
    {% else %}
        NULL::VARCHAR AS trial,
        1::DOUBLE AS share,
    {% endif %}
    {% if has_numbers %}
        score,
        confidence,
        if(is_label(answer) AND confidence < abstain_below, abstained_code(), answer)::{{ code_type }} AS predicted
    FROM (
        SELECT
            coded.* EXCLUDE (confidence),
            -- A stated confidence is in the model's own label, and says nothing of another.
            clamp(coalesce(
                if(coded.given_code != coded.answer, NULL, coded.confidence), coded.probabilities[labels.column_key]
            ), 0, 1) AS confidence
        FROM coded
        LEFT JOIN {{ source('labels') }} ON coded.answer = labels.code
    ) AS confident
    {% else %}
    NULL::DOUBLE AS score,
    NULL::DOUBLE AS confidence,
    answer AS predicted
FROM coded
{% endif %}
