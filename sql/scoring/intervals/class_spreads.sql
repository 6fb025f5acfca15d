-- How the units scatter about each class's rates. `deletion_sum` gives the jackknife's bias of
-- the averages, so for `f1` it is that of F1 itself, and not of Jaccard's index.
-- Grain: cell, class, formula.
{{ config(materialized='table') }}
{% from 'templates/rate_spreads.sql' import rate_spreads %}
{{ rate_spreads(ref('unit_classes'), ref('class_rates'), ref('unit_sizes'), [
    ('precision', 'tp + fp', 'tp', 'tp > 0', 'fp > 0'),
    ('recall', 'tp + fn', 'tp', 'tp > 0', 'fn > 0'),
    ('f1', 'tp + fp + fn', 'tp', 'tp > 0', 'fp + fn > 0'),
    ('false_positive_rate', 'if(has_tn, greatest(decided_weight - tp - fn, 1e-100), fp)', 'fp', 'fp > 0', 'has_tn'),
], deletions={
    'recall': 'ratio(tp - recall_mean * (tp + fn), recall_weight - tp - fn)',
    'f1': 'ratio(2 * (tp - f1_mean * (tp + fp + fn)) / (1 + f1_mean), f1_weight * (1 + f1_mean) - 2 * tp - fp - fn)',
}) }}
