-- The tables that hold stale rows of a reference version.
-- Grain: name, reference_version.
{% for name, column in stale_tables %}
    SELECT DISTINCT
        {{ name | literal }} AS name,
        {{ column | identifier }} AS reference_version
    FROM {{ source(name) | identifier }}
    WHERE status = 'stale'
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
