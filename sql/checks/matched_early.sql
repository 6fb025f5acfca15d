-- The models that have a reference's id in the first rows of a shard. That nearly always shows that a
-- model matches, and saves a join of everything.
-- Grain: owner.
{% set id = 'plain_id(%s.item_id)' if has_float_ids else '%s.item_id' %}
SELECT DISTINCT own.owner
FROM {{ source('known_references') }} AS refs
INNER JOIN {{ source('checked_rows') }} AS own ON {{ id % 'own' }} = {{ id % 'refs' }}
WHERE own.line <= 1000
