{#- Text for a CSV file that people will open. What a spreadsheet would run as a formula gets an apostrophe. -#}
{% macro as_text(cell) -%}
    if(
        regexp_matches({{ cell }}, '^[=+\-@\t\r]') AND NOT regexp_full_match({{ cell }}, '[+-][0-9.]*\n?'),
        chr(39) || {{ cell }},
        {{ cell }}
    )
{%- endmacro %}
