-- What each unit is expected to bring to the target, for each of its rows: a `mean` and a `spread`.
-- The rows of a unit are taken to correlate by a third. Rows that an earlier round put in a stratum stay apart
-- from newer ones, which have 0. `answer` is one that the model gave.
-- Grain: pair, split, stratum, unit.
WITH by_row AS (
    SELECT
        believed.row_number,
        sum(if(own.move IS NULL, 0, believed.chance)) AS known,
        coalesce(sum(believed.chance * own.move), 0) AS known_mean,
        coalesce(sum(believed.chance * own.move * own.move), 0) AS known_square
    FROM {{ ref('believed_cases') }} AS believed
    LEFT JOIN {{ ref('target_values') }} AS own USING (pair, split, answers, reference)
    GROUP BY believed.row_number
),

moments AS (
    SELECT
        pool.*,
        coalesce(earlier.stratum, 0) AS stratum,
        coalesce(earlier.is_drawn, FALSE) AS is_drawn,
        pool.share * pool.pool_weight * if(spread_evenly.is_cost, coalesce(pool.multiplier, 1), 1) AS scale,
        known_mean + greatest(0, 1 - known) * open_mean AS mean,
        scale * sqrt(greatest(0, known_square + greatest(0, 1 - known) * open_square - mean ** 2)) AS spread
    FROM {{ ref('pool_answers') }} AS pool
    INNER JOIN by_row ON pool.rowid = by_row.row_number
    INNER JOIN (
        SELECT DISTINCT
            pair,
            split,
            answers,
            is_cost,
            open_mean,
            open_square
        FROM {{ ref('target_values') }}
    ) AS spread_evenly USING (pair, split, answers)
    LEFT JOIN {{ source('earlier_strata') }} AS earlier ON pool.item_id = earlier.item_id
    WHERE pool.is_inside OR {{ is_drawing | literal }}
)

SELECT
    pair,
    split,
    stratum,
    hash(unit) AS unit_code,
    -- The order of a draw. Seeds are kept in users' files, so this must never change.
    {{ "md5_number_lower(" ~ (seed ~ ':') | literal ~ " || unit)" if is_drawing else '0' }} AS place,
    {% if has_units %}
        round(sum(share))::BIGINT AS size,
        sum(scale * mean) / size AS mean,
        sqrt((2 * sum(spread * spread) + sum(spread) ** 2) / 3) / size AS spread,
        min(predicted{{ sides[-1][1] }}) AS answer,
        bool_or(is_drawn) AS is_drawn,
        bool_or(reference IS NOT NULL) AS is_labelled
    FROM moments
    GROUP BY pair, split, stratum, unit
    {% else %}
    1::BIGINT AS size,
    scale * mean AS mean,
    spread,
    predicted{{ sides[-1][1] }} AS answer,
    is_drawn,
    reference IS NOT NULL AS is_labelled
FROM moments
{% endif %}
