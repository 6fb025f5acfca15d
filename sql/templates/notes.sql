{#- The flags of a `note` that say a figure rests on little, as arguments of `concat_ws`. -#}
{% macro weaknesses(n_units='n_units', top='top') -%}
    if({{ n_units }} = 1 AND ci_low IS NOT NULL, 'one_unit', NULL),
    if(effective_events < 10 - 1e-9, 'few_events', NULL),
    if((ci_high - ci_low) / 2 < (2 - 1e-9) * {{ top }} / effective_units, 'unit_sensitive', NULL)
{%- endmacro %}
