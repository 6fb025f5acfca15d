-- How the units scatter about `class_changes`.
-- Grain: cell, class, formula.
{{ config(materialized='table') }}
{% from 'templates/rate_spreads.sql' import rate_spreads %}
{% set changed = 'true_changed + false_changed' %}
{{ rate_spreads(ref('paired_classes'), ref('class_changes'), ref('unit_sizes'), [
    ('precision', 'agreed + ' ~ changed, changed, changed ~ ' > 0', 'agreed > 0'),
    ('recall', 'tp_b + fn_b', 'tp_b - tp_a', 'true_changed > 0', 'has_true_unchanged'),
    ('f1', 'true_neither + agreed + ' ~ changed, changed, changed ~ ' > 0', 'true_neither + agreed > 0'),
    (
        'false_positive_rate',
        'if(has_tn, greatest(decided_weight - tp_b - fn_b, 1e-100), false_both + false_changed)',
        'fp_b - fp_a',
        'false_changed > 0',
        'has_tn OR false_both > 0',
    ),
]) }}
