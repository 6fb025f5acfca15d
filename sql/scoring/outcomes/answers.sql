-- Each prediction as a code. `answer` is what the model said, and `predicted` is what counts once
-- an answer with too little confidence is withdrawn.
-- An item's trials each have an equal `share` of it.
-- Grain: pair, item_id, trial.
WITH sides AS (
    SELECT
        list(column_key) FILTER (is_positive) AS positive_columns,
        min(code) FILTER (is_positive) AS positive_code,
        min(code) FILTER (NOT is_positive) AS negative_code
    FROM {{ source('labels') }}
),

given AS (
    SELECT
        pairs.pair,
        pairs.threshold,
        pairs.abstain_below,
        stored.* EXCLUDE (score),
        sides.positive_code,
        sides.negative_code,
        pairs.rethresholds OR stored.answer_source = 'score' AS uses_threshold,
        if(stored.has_score, stored.score, list_sum(
            list_transform(sides.positive_columns, lambda name: stored.probabilities[name])
        )) AS score,
        -- Of equal probabilities, the first column's wins.
        if(
            stored.answer_source = 'probabilities' AND list_max(map_values(stored.probabilities)) IS NOT NULL,
            map_keys(stored.probabilities)[
                list_position(map_values(stored.probabilities), list_max(map_values(stored.probabilities)))
            ],
            NULL
        ) AS likeliest
    FROM {{ ref('prediction_rows') }} AS stored
    INNER JOIN {{ source('pairs') }} ON stored.owner = pairs.owner
    CROSS JOIN sides
),

coded AS (
    SELECT
        given.*,
        coalesce(by_label.code, by_column.code) AS given_code,
        CASE
            WHEN given.uses_threshold AND given.score >= given.threshold THEN given.positive_code
            WHEN given.uses_threshold AND given.score < given.threshold THEN given.negative_code
            WHEN given_code IS NOT NULL THEN given_code
            WHEN given.label_key IS NOT NULL THEN invalid_code()
            WHEN given.blank_is_missing THEN missing_code()
            ELSE abstained_code()
        END::SMALLINT AS answer
    FROM given
    LEFT JOIN {{ source('answer_words') }} AS by_label ON given.label_key = by_label.label_key
    LEFT JOIN {{ source('answer_words') }} AS by_column ON given.likeliest = by_column.column_key
),

confident AS (
    SELECT
        coded.* EXCLUDE (confidence),
        -- A stated confidence is in the model's own label, and says nothing of another.
        clamp(coalesce(
            if(coded.given_code != coded.answer, NULL, coded.confidence), coded.probabilities[labels.column_key]
        ), 0, 1) AS confidence
    FROM coded
    LEFT JOIN {{ source('labels') }} ON coded.answer = labels.code
)

SELECT
    pair,
    item_id,
    trial,
    {% if has_trials %}1 / count(*) OVER (PARTITION BY pair, item_id){% else %}1::DOUBLE{% endif %} AS share,
    raw_prediction,
    score,
    confidence,
    answer,
    if(is_label(answer) AND confidence < abstain_below, abstained_code(), answer)::SMALLINT AS predicted
FROM confident
