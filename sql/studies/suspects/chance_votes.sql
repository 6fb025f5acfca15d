-- The vote that the answers drawn by chance would give.
-- Grain: item_id, label.
{% from 'templates/voting.sql' import votes_of %}
{{ config(materialized='table') }}
{{ votes_of(ref('chance_answers'), ref('model_skills'), min_models) }}
