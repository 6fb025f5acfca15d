-- Each unit's sums of the item-by-item change from the baseline to the candidate.

-- The metrics that cover all classes. An item counts if it counts for either model.
-- Grain: cell, formula, unit.
CREATE OR REPLACE TEMP TABLE duel_units AS
WITH kinds AS (
    SELECT
        unit AS kind,
        formula,
        max(x) AS x,
        sum(if(cell < 0, x, 0)) AS x_a,
        sum(if(cell < 0, y, 0)) AS y_a,
        sum(if(cell > 0, x, 0)) AS x_b,
        sum(if(cell > 0, y, 0)) AS y_b,
        (y_b - y_a) / max(x) AS change,
        x_a != x_b OR y_a != y_b AS differs
    FROM ({{ query }})
    GROUP BY unit, formula
),

-- Many kinds of item, and so many units, look the same to all these metrics.
looks AS (
    SELECT
        kind,
        sum(hash(hash(formula, x_a, y_a, x_b, y_b))) AS look
    FROM kinds
    GROUP BY kind
),

signatures AS (
    SELECT
        cell,
        unit,
        copies,
        signature(n, hash(look, multiplier, w)) AS signature
    FROM duel_tallies
    INNER JOIN looks USING (kind)
    GROUP BY cell, unit, copies
),

alike AS (
    SELECT
        cell,
        min(unit) AS unit,
        sum(copies)::BIGINT AS n_alike
    FROM signatures
    GROUP BY cell, signature
),

seen AS MATERIALIZED (
    SELECT
        duel_tallies.* EXCLUDE (copies),
        alike.n_alike AS copies
    FROM duel_tallies
    INNER JOIN alike USING (cell, unit)
)

SELECT
    cell,
    formula,
    unit,
    copies,
    mean_sums(
        n, w * x, change, if(formula = 'expected_cost', is_costly(abs(change), multiplier), differs), NOT differs
    ) AS sums,
    bool_and(x_a = x_b) AS has_one_denominator,
    fsum(n * w * x_a) AS x_a,
    fsum(n * w * y_a) AS y_a,
    fsum(n * w * x_b) AS x_b,
    fsum(n * w * y_b) AS y_b
FROM seen
INNER JOIN kinds USING (kind)
GROUP BY cell, formula, unit, copies;

-- Sparse: a unit has rows only for the classes that occur in it. `alarms` covers just the items
-- that either model wrongly gave the class.
-- Grain: cell, unit, class.
CREATE OR REPLACE TEMP TABLE duel_classes AS
WITH members AS (
    SELECT
        code,
        unnest(list_distinct([code, bucket])) AS class
    FROM labels
),

roles AS (
    SELECT DISTINCT
        kind,
        unnest(['truth', 'a', 'b']) AS role,
        unnest([reference, predicted_a, predicted_b]) AS code
    FROM duel_tallies
    WHERE NOT is_excluded
),

kinds AS (
    SELECT
        kind,
        class,
        bool_or(role = 'truth') AS is_true,
        bool_or(role != 'truth') AS is_said,
        bool_or(role = 'b')::INTEGER - bool_or(role = 'a')::INTEGER AS change
    FROM roles
    INNER JOIN members USING (code)
    GROUP BY kind, class
)

SELECT
    cell,
    unit,
    copies,
    class,
    mean_sums(n, if(is_true, w, 0), change, change != 0, change = 0) AS recall,
    mean_sums(n, if(is_true, 0, w), change, change != 0, change = 0) AS alarms,
    share_sums(n, if(is_said, w, 0), change != 0) AS precision,
    share_sums(n, w, change != 0) AS f1
FROM duel_tallies
INNER JOIN kinds USING (kind)
GROUP BY cell, unit, copies, class;
