-- The classes that each kind of item belongs to, or that either model gave it.
-- Grain: kind, class.
SELECT
    kind,
    class,
    bool_or(is_true) AS is_true,
    bool_or(is_said AND side = -1) AS said_a,
    bool_or(is_said AND side = 1) AS said_b
FROM {{ ref('kind_classes') }}
GROUP BY kind, class
