{# A field of the JSON in a cell. Both `cell` and `pointer` are SQL. #}

{% macro is_there(cell, pointer) %}
coalesce(if(json_valid({{ cell }}), json_exists({{ cell }}, {{ pointer }}), FALSE), FALSE)
{% endmacro %}

{% macro text_of(cell, pointer) %}
if(json_valid({{ cell }}), nullif(trim(json_extract_string({{ cell }}, {{ pointer }})), ''), NULL)
{% endmacro %}
