-- How likely each label is for each item, by the subject's voters: their probabilities, or else their score,
-- or else their answer. A subject's weights add up to 1, and what no voter accounts for stays open.
-- Wrong beliefs make a draw less efficient, and no estimate wrong.
-- Grain: pair, item_id, and a voter's trial and label.
WITH votes AS (
    {% if has_numbers %}
        WITH given AS (
            SELECT
                answers.*,
                stored.probabilities,
                coalesce(list_sum(map_values(stored.probabilities)), 0) > 0 AS has_probabilities,
                NOT has_probabilities AND answers.score IS NOT NULL AND {{ is_binary | literal }} AS uses_score
            FROM {{ ref('answers') }}
            INNER JOIN {{ source('pairs') }} ON answers.pair = pairs.pair
            {% if has_probabilities %}
                INNER JOIN {{ ref('prediction_rows') }} AS stored
                    ON
                        pairs.owner = stored.owner AND answers.item_id = stored.item_id
                        AND answers.trial IS NOT DISTINCT FROM {{ 'stored.trial' if has_trials else 'NULL' }}
            {% else %}
                CROSS JOIN (SELECT NULL::MAP (VARCHAR, DOUBLE) AS probabilities) AS stored
            {% endif %}
        ),

        -- A score that is far from a probability is stretched to fit.
        scales AS (
            SELECT
                pair,
                if(min(score) < -0.5 OR max(score) > 1.5, min(score), 0) AS lowest,
                if(min(score) < -0.5 OR max(score) > 1.5, max(score) - min(score), 1) AS width
            FROM {{ ref('answers') }}
            GROUP BY pair
        )

        SELECT
            stated.pair,
            stated.item_id,
            labels.code,
            stated.share * clamp(stated.entry.value, 0, 1) AS chance
        FROM (SELECT
            *,
            unnest(map_entries(probabilities)) AS entry
        FROM given
        WHERE has_probabilities) AS stated
        INNER JOIN {{ source('labels') }} ON stated.entry.key = labels.column_key
        WHERE stated.entry.value >= 0.002
        UNION ALL
        SELECT
            pair,
            item_id,
            labels.code,
            share * abs((NOT labels.is_positive)::INTEGER - coalesce(clamp(ratio(score - lowest, width), 0, 1), 0.5))
        FROM given
        INNER JOIN scales USING (pair)
        CROSS JOIN {{ source('labels') }}
        WHERE uses_score
        UNION ALL
        SELECT
            pair,
            item_id,
            answer,
            share * coalesce(confidence, 1)
        FROM given
        WHERE is_label(answer) AND NOT has_probabilities AND NOT uses_score
    {% else %}
        SELECT
            pair,
            item_id,
            answer AS code,
            share AS chance
        FROM {{ ref('answers') }}
        WHERE is_label(answer)
    {% endif %}
)

SELECT
    voters.pair,
    votes.item_id,
    votes.code,
    0.95 * voters.weight * votes.chance AS chance
FROM votes
INNER JOIN {{ source('voters') }} ON votes.pair = voters.voter
