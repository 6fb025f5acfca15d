-- Each row of a draw's pool with its stratum, and the round in which it was drawn.
-- Grain: item_id.
SELECT
    framed.item_id,
    framed.is_labelled,
    recorded.stratum::INTEGER AS stratum,
    drawn.round,
    drawn.was_labelled
FROM {{ ref('framed_rows') }} AS framed
INNER JOIN {{ source('recorded_strata') }} AS recorded ON framed.place = recorded.place
LEFT JOIN {{ source('drawn_items') }} AS drawn ON framed.item_id = drawn.item_id
