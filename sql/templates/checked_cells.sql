{# A column of the references that a suite validates. `uses` numbers the weightings that read it. #}

{# The rows that need the column. An unlabelled row needs only an id. #}
{% macro is_needed(column) %}
{{ {'label': 'is_labelled AND is_flagged IS NOT TRUE', 'unanswerable': 'TRUE'}.get(column, 'is_labelled') }}
{% endmacro %}

{# Whether scoring could make nothing of a text. That decides only how fully it is listed. #}
{% macro is_odd(column, uses) %}
{% if column == 'group' %}
({% for i in uses %}group_{{ i }} IS NULL{{ ' OR ' if not loop.last }}{% endfor %})
{% else %}
{{ {'label': 'reference', 'split': 'split', 'unanswerable': 'is_flagged'}[column] }} IS NULL
{% endif %}
{% endmacro %}
