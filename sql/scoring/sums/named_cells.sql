-- The cells under the names that are published. A pair's only batch has the figures of the whole
-- set, so it borrows that cell.
-- Grain: pair, split, weighting, slice, slice_value.
SELECT * FROM {{ ref('cells') }}
{% if one_batch %}
    UNION ALL
    SELECT cells.* REPLACE ('batch' AS slice, covered.batch AS slice_value)
    FROM {{ ref('cells') }}
    INNER JOIN {{ source('covered') }} ON cells.pair = covered.pair
    WHERE cells.slice = '(all)'
{% endif %}
