-- The models' strict hits in each group, on the batches that they all have.
-- Grain: grouped_by, name, unit (`unit_hits`); grouped_by, name, model (`model_hits`).
CREATE OR REPLACE TEMP TABLE item_groups AS
WITH named AS (
    {% for name, column, most in groupings %}
        SELECT
            {{ name | literal }} AS grouped_by,
            {{ most }} AS most,
            reference_rows.item_id,
            {{ column | identifier }} AS name
        FROM reference_rows
        {% if is_declared %}INNER JOIN {{ rows }} USING (object, line){% endif %}
        WHERE reference_rows.is_scored AND reference_rows.reference IS NOT NULL
        {{ 'UNION ALL' if not loop.last }}
    {% endfor %}
)

SELECT
    named.*,
    declared_groups.position
FROM named
LEFT JOIN declared_groups USING (name)
WHERE {% if is_declared %}declared_groups.position IS NOT NULL{% else %}name != '(blank)'{% endif %}
QUALIFY count(DISTINCT name) OVER (PARTITION BY grouped_by) <= most;

CREATE OR REPLACE TEMP VIEW group_hits AS
SELECT
    item_groups.*,
    stored.object AS model,
    stored.unit,
    stored.share,
    if(is_right(stored.outcome::OUTCOME), stored.share, 0) AS hit
FROM {{ stored }} AS stored
INNER JOIN item_groups ON stored.item_id = item_groups.item_id
WHERE NOT stored.is_excluded AND stored.batch IN ({{ batches | map('literal') | join(', ') }});

CREATE OR REPLACE TEMP TABLE unit_hits AS
SELECT
    grouped_by,
    name,
    position,
    unit,
    count(DISTINCT item_id) AS n_items,
    fsum(share) AS x,
    fsum(hit) AS y
FROM group_hits
GROUP BY grouped_by, name, position, unit;

CREATE OR REPLACE TEMP TABLE model_hits AS
SELECT
    grouped_by,
    name,
    model,
    round(fsum(hit) / fsum(share), 12) AS accuracy
FROM group_hits
GROUP BY grouped_by, name, model;
