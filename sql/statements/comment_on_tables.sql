-- The descriptions of tables, views and their columns, where a client of the attached `database` finds them.
{% for target in targets %}
    COMMENT ON {{ 'VIEW' if target.is_view else 'TABLE' }} {{ database }}.main.{{ target.name | identifier }}
    IS {{ target.about | literal }};
    {% for column in target.columns %}
        COMMENT ON COLUMN {{ database }}.main.{{ target.name | identifier }}.{{ column.name | identifier }}
        IS {{ column.about | literal }};
    {% endfor %}
{% endfor %}
